"""What the server tells an agent as it connects. Each word is paid for in every agent's context."""

from __future__ import annotations

from graphy.build import languages
from graphy.query.layout import listed

_HOW_TO_USE = (
    "graphy is a graph of this repo and its installed dependencies, current with every edit. "
    "Its edges come from scope and types, so unlike grep it follows aliases, re-exports and "
    "overrides and never lists a namesake. "
    "Start with explore for how or where questions. "
    "Before changing a symbol, call blast for all that depends on it; "
    "after editing, blast with diff and tests. "
    "hunt finds definitions, without their uses. "
    "explain gives one symbol's source, callers and callees; descend, all that it depends on; "
    "walk, the chain from A to B; estate, SQL; draw, a diagram; "
    "routes, endpoints; health, dead code; history, past commits and conversations; "
    "upgrade, what a new version breaks; note keeps what you learn. "
    "A symbol is a name (Client.send), an id, a file, file:line or a route. "
    "If you work in a linked git worktree, give its path as `repo`. "
    "`may` marks one of several possible targets, and leads are unresolved uses of the same name."
)


def instructions() -> str:
    of_code = [each for each in languages.installed() if not each.host and not each.named_files]
    dialects = [each for language in of_code for each in language.all_dialects]
    titles = [each.title for each in dialects if not each.reader]  # less components and the like
    return (
        f"{_HOW_TO_USE} Use grep for strings, comments, configuration, "
        f"and languages other than {listed(titles)}."
    )
