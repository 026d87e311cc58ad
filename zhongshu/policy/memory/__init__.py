"""The rules of confirmed memory: what is worth proposing, which of two entries stands, and when one ages."""
