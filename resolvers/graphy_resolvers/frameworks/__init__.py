"""A module for each framework, with its `FRAMEWORK`."""
