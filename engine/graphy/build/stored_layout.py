"""A generation's layout, for the verbs. Importing all that builds one would make them wait."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from graphy.build import state
from graphy.build.state import Layout
from graphy.store.generation import Generation

# So that a long-lived process need not load them again.
loaded: WeakKeyDictionary[Generation, Layout] = WeakKeyDictionary()


def layout_of(current: Generation) -> Layout:
    if current not in loaded:
        blob = current.home.path / current.manifest["blobs"]["layout"]
        loaded[current] = state.load(blob.read_bytes())
    return loaded[current]
