"""What `explore` stands on: a text index, ranking, and packing a view into a budget of tokens."""
