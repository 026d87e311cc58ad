"""The search index. It can be rebuilt."""
