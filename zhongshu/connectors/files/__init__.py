"""Reading Facts from files."""
