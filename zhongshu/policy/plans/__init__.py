"""A plan's steps and needs, what answers them, and which gaps to ask about."""
