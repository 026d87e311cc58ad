"""Zhongshu."""
