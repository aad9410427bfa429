"""The rules that `check` holds a repo to."""
