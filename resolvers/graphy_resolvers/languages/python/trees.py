"""Modules from a list of paths: each file is one, and so is each folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import Module, NoModule, Target, no_module
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.languages.python import NOTEBOOK

Modules = dict[str, Module]


def stem_of(path: str) -> str:
    """`a/b.py`, `a/b.pyi` and `a/b/__init__.py` are all `a/b`."""
    stem = path if "." not in path.rpartition("/")[2] else path.rpartition(".")[0]
    folder, _, name = stem.rpartition("/")
    return folder if name == "__init__" else stem


def is_script(path: str) -> bool:
    """It has no suffix or is a notebook, so nothing can import it."""
    return path.endswith(NOTEBOOK) or "." not in path.rpartition("/")[2]


def is_init(path: str) -> bool:
    return path.rpartition("/")[2].startswith("__init__.")


def source_of_stub(path: str) -> str:
    """`a.py` for `a.pyi`. Empty for a file that is no stub."""
    return path.removesuffix("i") if path.endswith(".pyi") else ""


def is_real(modules: Modules, target: Target) -> bool:
    """Not a namespace package."""
    return not isinstance(target, str) or bool(modules[target].files)


def descend(modules: Modules, target: Target, names: list[str]) -> Target:
    """From the module `a` and the names `b` and `c`, to `a.b.c` or to why there is none."""
    for position, name in enumerate(names):
        if not isinstance(target, str):
            missing = NoModule.of(target)
            return no_module(missing.reason, ".".join([missing.name, *names[position:]]))
        module = modules[target]
        if name in module.children:
            target = module.children[name]
        else:
            target = no_module(reasons.NO_SUCH_MODULE, f"{module.name}.{name}".lstrip("."))
    return target


def add_modules(
    modules: Modules,
    prefix: str,
    keys: Mapping[str, str],
    gaps: Mapping[str, Reason],
    dotted: Callable[[str], str],
) -> None:
    """For `a/b.py`, adds the modules `a/b` and `a`, each keyed by the prefix and its stem.

    `keys` gives each path's file key. `gaps` gives stems that cannot be read, each with the reason.
    """
    paths_by_stem = _paths_by_stem(keys)
    for stem in [*paths_by_stem, *gaps]:
        target: Target
        if stem in paths_by_stem:
            target = prefix + stem
            files = tuple(keys[path] for path in paths_by_stem[stem])
            children = modules[target].children if target in modules else {}
            modules[target] = Module(dotted(stem), files, children)
        else:
            target = no_module(gaps[stem], dotted(stem))
        _attach(modules, prefix, stem, target, dotted)


def _paths_by_stem(paths: Iterable[str]) -> dict[str, list[str]]:
    """A stub comes before its source, and a package hides a module of the same name."""
    found: dict[str, list[str]] = {}
    for path in sorted(
        paths, key=lambda path: (not is_init(path), not path.endswith(".pyi"), path)
    ):
        earlier = found.setdefault(stem_of(path), [])
        if not earlier or is_init(earlier[0]) == is_init(path):
            earlier.append(path)
    return found


def _attach(
    modules: Modules, prefix: str, stem: str, target: Target, dotted: Callable[[str], str]
) -> None:
    """Makes the target a child of its folder, with a module for each folder that has none yet."""
    while stem:
        folder, _, name = stem.rpartition("/")
        key = prefix + folder
        if key in modules:
            modules[key].children.setdefault(name, target)
            return
        modules[key] = Module(dotted(folder), (), {name: target})
        stem, target = folder, key


def merge(
    modules: Modules, portions: list[Target], is_extended: Callable[[Target], bool]
) -> Target:
    """If `x/acme` and `y/acme` have no `__init__.py`, `import acme` finds the children of both.

    Otherwise it finds the first real module along the search path. A real package that extends its
    path takes in the other portions, but not their `__init__`.
    """
    portions = list(dict.fromkeys(portions))
    real = next((each for each in portions if is_real(modules, each)), None)
    if real and (len(portions) == 1 or not is_extended(real)):
        return real
    keys = [each for each in dict.fromkeys([real, *portions]) if isinstance(each, str)]
    key = "+".join(keys)
    if key not in modules:
        first = modules[keys[0]]
        tables = [modules[portion].children for portion in keys]
        children: dict[str, Target] = {}
        modules[key] = Module(first.name, first.files, children)
        for name in sorted({name for table in tables for name in table}):
            namesakes = [table[name] for table in tables if name in table]
            children[name] = merge(modules, namesakes, is_extended)
    return key
