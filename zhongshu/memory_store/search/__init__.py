"""The search index: vectors and term numbers in plain tables, searched from a copy in memory."""
