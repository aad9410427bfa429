"""Building and updating an estate."""
