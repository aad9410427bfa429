"""Go: its modules and packages, and the rules of its types."""
