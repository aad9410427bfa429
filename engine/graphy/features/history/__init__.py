"""The history shard: commits and exchanges, with links to definitions that no walk follows."""
