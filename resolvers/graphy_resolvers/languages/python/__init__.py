"""The locator and the rules for Python."""
