"""What every feature stands on: symbols, the steps of a walk, results and text layout."""
