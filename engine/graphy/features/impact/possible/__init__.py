"""All that may run when something runs: the edges, and deliberately generous guesses beside them.

These links serve only to choose tests. They are never stored, and never shown as edges.

To be reached means: for a function, to run; for a class, to have instances; for a variable, to be
read; for a module, to be imported. A guess about a method holds only for the tests that also reach
its class.
"""
