"""The rules that every Python web framework needs."""

from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.web import requests, table, url_names

RULES = Rules(files=(table.add_routes, requests.add_requests, url_names.add_references))
