"""What happens to items as time passes."""
