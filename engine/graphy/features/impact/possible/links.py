"""The graph of what may run: links between nodes and hubs, each with the guess that made it."""

from __future__ import annotations

import sys
from collections import defaultdict
from enum import StrEnum
from typing import TypeAlias


class Guess(StrEnum):
    """Why a link was made, in the words of a row's `reason`."""

    NONE = ""  # it is an edge
    AT_IMPORT = "code that runs on import"
    BY_NAME = "an unresolved use of the same name"
    BY_FRAMEWORK = "a method that the language or a framework may call"
    REGISTERED = "a registered callback"
    BY_REFLECTION = "dispatch by getattr"
    BY_STRING = "a name in a string"
    LOADED = "a module that may be loaded dynamically"
    UNFOLLOWED = "an import that cannot be followed"
    BY_REQUEST = "a request that cannot be followed"
    BY_REDIRECT = "a redirect that is followed"
    IN_UNREAD_TEXT = "a name in a template, a macro or a file that is not read"
    OPAQUE = "a test whose code is not seen"


class Hub(StrEnum):
    """A point of the graph that is no node.

    A hundred unresolved calls of `save` and a hundred methods of that name need two hundred links
    through `Hub.MEMBER.of("save")`, and not ten thousand. A hub's key begins with a space, as no id
    does, and is never taken apart.
    """

    ANY_REFLECTION = " getattr"
    ANY_FOREIGN_CALL = " foreign"
    ANY_IMPORT = " import"
    ANY_SCRIPT = " script"
    ANY_PROCESS = " process"
    SPAWNS = " spawns"  # reached by all that starts a process, as product code may too
    ANY_TEMPLATE = " template"
    ANY_PAGE_TEMPLATE = " page template"  # those that are read
    ANY_TEMPLATE_TEXT = " template text"  # the filters and tags that one in a string may use
    ANY_REQUEST = " request"  # reached by all that the table of routes bears on
    ANY_PAGE = " page"  # the routes that a redirect may lead to
    REDIRECTS = " redirects"  # reached by the tests that follow them
    ANY_MENTION = " mention"  # of the repo's code, in a file that is not read

    # Each of these stands for many hubs. The comment says what `of` takes.
    NAME = " name "  # a name: all definitions of it
    MEMBER = " member "  # a name: all members of it
    FAKE = " fake "  # a name: the members of it in test code
    CATCH_ALL = " catch-all "  # a module's name: what supplies its undefined members
    WORD = " word "  # a module's name: that a string spells it
    CONTENTS = " all "  # a module's id: the module with all that it defines
    TEXT = " text "  # a module's id: that its file is named, from outside its language
    VALUE = " value "  # a module's or a view's id: that it is passed around
    WRAPPED = " wrapped "  # a decorator's id: that something which it wraps is run
    METHODS = " methods "  # a class's id: its methods, and those of its heirs
    UNIT = " package "  # a unit of modules that load together
    SETUP_FILES = " setup "  # a language: the test files that only a runner's settings may name
    ANY_MODULE = " module "  # a language: the modules that its importers may load
    ANY_CODE = " code "  # a language: all its definitions
    REDIRECTS_IN = " redirects in "  # a language: that a test in it follows redirects
    FILE = " file "  # the name of a file that is not read: what it mentions
    NAMESAKES = " namesakes "  # a package's name: the modules that have it in their paths
    TEST = " "  # a test's number

    def of(self, subject: str) -> str:
        return sys.intern(self + subject)


def is_hub(key: str) -> bool:
    return key.startswith(" ")


# The node or hub at its far end, one that must be reached too (if any), and its guess. There are
# very many, and a plain tuple is much the quickest to make and to store.
Link: TypeAlias = tuple[str, str, str]


class Links:
    def __init__(self) -> None:
        self.out: dict[str, set[Link]] = defaultdict(set)

    def add(self, src: str, dst: str, guess: Guess, given: str = "") -> None:
        self.out[src].add((dst, given, guess))
