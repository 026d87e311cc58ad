"""Translators between the outside and Facts."""
