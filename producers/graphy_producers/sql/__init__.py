"""SQL files and SQL strings. Nothing here needs tree-sitter, and only `grammar` loads sqlglot."""
