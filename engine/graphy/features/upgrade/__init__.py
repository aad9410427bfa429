"""What another version of a dependency would break."""
