"""The wiring, the supervisor and its budgets."""
