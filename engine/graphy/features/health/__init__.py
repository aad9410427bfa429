"""The findings of `health`, each of which is a SQL view too."""
