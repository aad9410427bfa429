"""The grammar of ids is in `graphy_producers.ids`, which a walk can import without the facts."""

from graphy_producers.ids import *  # noqa: F403
