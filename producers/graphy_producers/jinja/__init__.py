"""The producer for Django's and Jinja's templates. These names are shared with the resolver."""

from typing import Final

# The scopes of its `Provided` terms, which frameworks fill.
CONTEXT: Final = "context"
FILTER: Final = "filter"
TAG: Final = "tag"
TEMPLATE: Final = "template"

LOADED: Final = "<loaded>"  # the key of a scope with the names that `{% load %}` gives
INCLUDING_TAGS: Final = ("extends", "include")
