"""Resolvers turn facts into edges and labels.

There is one shared binder, and a locator and rules per language.
"""
