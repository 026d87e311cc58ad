"""The rules of the decision ledger."""
