"""From a change to what it touches: the definitions that a diff alters, and the tests that could notice."""
