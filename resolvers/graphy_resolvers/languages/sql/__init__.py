"""Database schemas: which objects stand once all migrations have run, and who can see them."""
