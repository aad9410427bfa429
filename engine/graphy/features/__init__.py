"""A folder for each feature, with its logic, its result types, its text and its verbs."""
