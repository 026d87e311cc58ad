"""Domain models, the graph's state, and the ports."""
