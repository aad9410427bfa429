"""What the web frameworks of all languages but Python share: routers, handlers and annotations."""
