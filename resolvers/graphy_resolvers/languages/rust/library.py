"""The standard library, as far as the prelude declares it."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Composite,
    External,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust.types import traits_among

_CRATES = frozenset({"std", "anyhow", "once_cell", "parking_lot", "tokio"})
_USUAL = "std.prelude.v1"  # what every module has without an import
_MACROS = frozenset({
    "assert", "assert_eq", "assert_ne", "cfg", "column", "compile_error", "concat", "dbg",
    "debug_assert", "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln", "file",
    "format", "format_args", "include", "include_bytes", "include_str", "line", "matches",
    "module_path", "option_env", "panic", "print", "println", "stringify", "thread_local", "todo",
    "try", "unimplemented", "unreachable", "vec", "write", "writeln",
})  # fmt: skip
_DERIVES = frozenset(
    {"Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"}
)


def find(ev: ObjectSemantics, path: str) -> Def | None:
    return ev.find(ev.prelude, path) if ev.prelude else None


def named(ev: ObjectSemantics, path: str) -> Value:
    found = find(ev, path)
    return ev.named(found) if found else UNKNOWN


def instance(ev: ObjectSemantics, path: str) -> Value:
    found = find(ev, path)
    return (Instance(found),) if found else UNKNOWN


def text(ev: ObjectSemantics) -> Value:
    """`&str`."""
    return (Composite(r.REFERENCE, (instance(ev, "str"),)),)


def entered(ev: ObjectSemantics, value: Value) -> Value:
    """The prelude's module in place of a crate that it stands in for."""
    crate = value[0] if len(value) == 1 else None
    if not isinstance(crate, External) or crate.literal not in _CRATES:
        return value
    return named(ev, crate.literal) if crate.reason == reason(crate.literal) else value


def reason(path: str) -> Reason:
    """Why a use of what the prelude has at this path is a label."""
    crate = path.partition(".")[0]
    if crate == "std":
        return reasons.STDLIB
    return reasons.NOT_INSTALLED if crate in _CRATES else reasons.BUILTIN


def in_prelude(ev: ObjectSemantics, name: str) -> Value:
    """What every module has without an import."""
    if name.startswith(r.MACRO_SPACE):
        name = name.removeprefix(r.MACRO_SPACE)
        if name in _DERIVES:
            return anywhere(ev, f.TYPE_SPACE + name)
        return (External(f"std.{name}", reasons.STDLIB),) if name in _MACROS else NOTHING
    for scope in (_USUAL, f.TOP):
        if ev.prelude and (term := ev.entry(ev.prelude, scope, name)) is not None:
            found = ev.denoted(ev.prelude, term)
            if isinstance(found[0], External) or f.written_name(name) in _CRATES:
                return NOTHING
            return found
    return NOTHING


def anywhere(ev: ObjectSemantics, name: str) -> Value:
    """The prelude's own text needs no imports: a name there means its first definition."""
    assert ev.prelude
    keys: dict[str, str] = ev.get(ev.memos, "prelude names", {}, _by_name, ev)
    key = keys.get(f.written_name(name))
    return ev.named(ev.definition(ev.prelude, key)) if key else UNKNOWN


def _by_name(ev: ObjectSemantics) -> dict[str, str]:
    assert ev.prelude
    definitions = ev.prelude.summary.definitions
    keys: dict[str, str] = {}
    for key, fact in definitions.items():
        is_in_module = not fact.parent or definitions[fact.parent].sort == f.NAMESPACE
        if fact.kind and is_in_module:
            keys.setdefault(fact.name, key)
    return keys


def usual_traits(ev: ObjectSemantics) -> list[Def]:
    return ev.get(ev.memos, "usual traits", [], _usual_traits, ev)


def _usual_traits(ev: ObjectSemantics) -> list[Def]:
    names = ev.names(ev.prelude, _USUAL) if ev.prelude else []
    type_names = [name for name in names if name.startswith(f.TYPE_SPACE)]
    return [trait for name in type_names for trait in traits_among(in_prelude(ev, name))]
