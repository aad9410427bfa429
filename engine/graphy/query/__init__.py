"""What every feature stands on: the open estate, symbols, walks, results, text and verbs."""
