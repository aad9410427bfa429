"""Pictures of an estate: its pillars, diagrams, and a page to explore it in."""
