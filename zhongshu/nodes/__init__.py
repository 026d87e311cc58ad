"""One file a node: load, call policy, write."""
