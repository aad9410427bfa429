"""The routes that an application serves."""
