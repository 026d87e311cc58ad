"""Memory, the ledger and profiles: finding, comparing and replacing what they hold."""
