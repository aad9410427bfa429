"""Modules from a list of paths: each file is one, and so is each folder."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from graphy_resolvers.binding.layout import Module, Target

Modules = dict[str, Module]


def stem_of(path: str) -> str:
    """`a/b.py`, `a/b.pyi` and `a/b/__init__.py` are all `a/b`."""
    folder, _, name = path.rpartition(".")[0].rpartition("/")
    return folder if name == "__init__" else f"{folder}/{name}" if folder else name


def is_init(path: str) -> bool:
    return path.rpartition("/")[2].startswith("__init__.")


def grow(
    modules: Modules,
    prefix: str,
    keys: Mapping[str, str],
    gaps: Mapping[str, str],
    dotted: Callable[[str], str],
) -> None:
    """Adds the modules of these paths, each keyed by the prefix and its stem.

    `keys` gives each path's file key. `gaps` gives stems that exist but cannot be read, each with the reason.
    """
    feeders: dict[str, list[str]] = {}
    for path in sorted(keys, key=lambda path: (not is_init(path), not path.endswith(".pyi"), path)):
        paths = feeders.setdefault(stem_of(path), [])
        if not paths or is_init(paths[0]) == is_init(
            path
        ):  # a package hides a module of the same name
            paths.append(path)
    for stem in [*feeders, *gaps]:
        files = tuple(keys[path] for path in feeders.get(stem, ()))
        target: Target = prefix + stem if files else (gaps[stem], dotted(stem))
        if files:
            children = modules[prefix + stem].children if prefix + stem in modules else {}
            modules[prefix + stem] = Module(dotted(stem), files, children)
        while stem:
            folder, _, name = stem.rpartition("/")
            is_new = prefix + folder not in modules
            if is_new:
                modules[prefix + folder] = Module(dotted(folder), (), {})
            modules[prefix + folder].children.setdefault(name, target)
            stem, target = folder if is_new else "", prefix + folder


def merge(
    modules: Modules,
    portions: list[Target],
    is_extended: Callable[[Target], bool],
) -> Target:
    """What an import finds along a search path: the first real module, else all namespace portions as one.

    A real package that extends its path takes in the other portions, but not their `__init__`.
    """
    portions = list(dict.fromkeys(portions))
    real = next(
        (each for each in portions if not isinstance(each, str) or modules[each].files), None
    )
    if real and (len(portions) == 1 or not is_extended(real)):
        return real
    keys = [each for each in dict.fromkeys([real, *portions]) if isinstance(each, str)]
    key = "+".join(keys)
    if key not in modules:
        tables = [modules[portion].children for portion in keys]
        children: dict[str, Target] = {}
        modules[key] = Module(modules[keys[0]].name, modules[keys[0]].files, children)
        for name in sorted({name for table in tables for name in table}):
            namesakes = [table[name] for table in tables if name in table]
            children[name] = merge(modules, namesakes, is_extended)
    return key
