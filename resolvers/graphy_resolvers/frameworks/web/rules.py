"""The rules that every Python web framework needs."""

from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.web import requests, url_names

RULES = Rules(files=(requests.add_requests, url_names.add_references))
OF_CLIENTS = Rules(files=(requests.add_requests_of_client,))
