"""The MCP server: a thin shell over the verbs, which answers with the command's text."""
