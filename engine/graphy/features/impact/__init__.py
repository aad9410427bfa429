"""What a change does: the definitions in a diff, and the tests that could notice them."""
