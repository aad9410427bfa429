"""What a producer says about one file, in the same shape for every language.

`terms` has what expressions mean, `definitions` the summary that other files can observe, and
`sites` all that has a position. Code imports the whole as `f`, and writes `f.Member`.
"""

# ruff: noqa: F403
from msgspec.structs import replace as replace

from graphy_producers.edges import *
from graphy_producers.facts.definitions import *
from graphy_producers.facts.encoding import *
from graphy_producers.facts.records import *
from graphy_producers.facts.sites import *
from graphy_producers.facts.terms import *
from graphy_producers.unreadable import Unreadable as Unreadable
