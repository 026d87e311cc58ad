"""The truth: tables, migrations and search."""
