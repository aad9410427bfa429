"""The verbs that follow edges."""
