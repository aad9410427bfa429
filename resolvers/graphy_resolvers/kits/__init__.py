"""Member lookup, calls, generics and overloads, for the languages that want them."""
