"""The verbs that find a definition and show what it is."""
