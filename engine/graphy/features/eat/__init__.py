"""The verbs that build an estate and keep it current."""
