"""What people do to items by command, and how that is taken back."""
