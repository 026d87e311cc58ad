"""What remains of what was erased."""
