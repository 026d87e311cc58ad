"""Plans, their needs and their gaps."""
