"""Read-only SQL over the estate."""
