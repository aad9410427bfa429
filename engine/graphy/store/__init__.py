"""The estate on disk, and the two ways to read it: SQL and the walk index."""
