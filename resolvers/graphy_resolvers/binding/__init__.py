"""The core that every language shares: memoisation, recorded reads, invalidation and rows."""
