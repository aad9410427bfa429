"""The history shard: commits and exchanges, and their links to definitions. No walk follows those."""
