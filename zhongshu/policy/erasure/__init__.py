"""What an erasure looks for, and what it leaves."""
