"""The command line: a thin shell over `graphy.api`."""
