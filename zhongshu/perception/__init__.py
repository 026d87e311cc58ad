"""Readers, deadlines and the encoder."""
