"""Thin layers over the Zhongshu object."""
