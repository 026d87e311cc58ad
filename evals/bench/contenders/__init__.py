"""What is compared. Each runs in a process of its own, and imports only what its environment holds."""
