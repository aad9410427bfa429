"""Rust: Cargo packages and their module trees, and how names, methods and traits are found."""
