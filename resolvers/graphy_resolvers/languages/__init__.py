"""A folder for each language: where its modules are, and what its terms mean."""
