"""The Java locator and rules."""
