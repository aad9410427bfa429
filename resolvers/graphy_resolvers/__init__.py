"""Resolvers turn facts into edges and labels: one shared binder, and a locator and rules per language."""
