"""The verbs. Each is one function from a view of the estate to a typed result."""
