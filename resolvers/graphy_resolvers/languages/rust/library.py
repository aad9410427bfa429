"""The standard library, as far as the prelude declares it."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Class, Composite, External, Instance, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics

_CRATES = frozenset({"std", "anyhow", "once_cell", "parking_lot", "tokio"})
_USUAL = "std.prelude.v1"
_MACROS = frozenset({
    "assert", "assert_eq", "assert_ne", "cfg", "column", "compile_error", "concat", "dbg", "debug_assert",
    "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln", "file", "format", "format_args", "include",
    "include_bytes", "include_str", "line", "matches", "module_path", "option_env", "panic", "print", "println",
    "stringify", "thread_local", "todo", "try", "unimplemented", "unreachable", "vec", "write", "writeln",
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
    return (Composite(r.REFERENCE, (instance(ev, "str"),)),)


def entered(ev: ObjectSemantics, value: Value) -> Value:
    """The prelude's module in place of a crate that it stands in for."""
    crate = value[0] if len(value) == 1 else None
    if (
        isinstance(crate, External)
        and crate.literal in _CRATES
        and crate.reason == reason(crate.literal)
    ):
        return named(ev, crate.literal)
    return value


def reason(path: str) -> str:
    crate = path.partition(".")[0]
    return (
        reasons.STDLIB
        if crate == "std"
        else reasons.NOT_INSTALLED
        if crate in _CRATES
        else reasons.BUILTIN
    )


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
            return (
                NOTHING
                if isinstance(found[0], External) or f.written_name(name) in _CRATES
                else found
            )
    return NOTHING


def anywhere(ev: ObjectSemantics, name: str) -> Value:
    """The prelude's own text needs no imports: a name there means the first definition that has it."""
    assert ev.prelude
    keys: dict[str, str] = ev.get(ev.memos, "prelude names", {}, _by_name, ev)
    key = keys.get(f.written_name(name))
    return ev.named(ev.definition(ev.prelude, key)) if key else UNKNOWN


def _by_name(ev: ObjectSemantics) -> dict[str, str]:
    assert ev.prelude
    definitions = ev.prelude.summary.definitions
    items = ((key, fact) for key, fact in reversed(definitions.items()) if fact.kind)
    return {
        fact.name: key
        for key, fact in items
        if not fact.parent or definitions[fact.parent].sort == f.NAMESPACE
    }


def usual_traits(ev: ObjectSemantics) -> list[Def]:
    return ev.get(ev.memos, "usual traits", [], _usual_traits, ev)


def _usual_traits(ev: ObjectSemantics) -> list[Def]:
    names = ev.names(ev.prelude, _USUAL) if ev.prelude else []
    found = [
        atom for name in names if name.startswith(f.TYPE_SPACE) for atom in in_prelude(ev, name)
    ]
    return [
        each.definition
        for each in found
        if isinstance(each, Class) and each.definition.fact.flags & r.IS_TRAIT
    ]
