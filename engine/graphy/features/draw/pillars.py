"""Proposes a repo's few main parts, its pillars.

Take a repo whose code is all in `shop/`. That folder is too large to be one part, so it is opened
into its units: `shop/cli/`, `shop/orders/`, `shop/coupons/` and `shop/utils/`. These stay whole,
since folders are the authors' own grouping. `merging.py` then joins small units until few groups
are left, and each is named after its largest: "cli", "orders + coupons" and "utils".

In a tenant, the units are the repos. Nothing is random.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from graphy.features.draw.layers import between_groups, layered, links_between
from graphy.features.draw.merging import FEWEST_GROUPS, merged
from graphy.prefixes import shared_start
from graphy.query import conventions
from graphy.store.own import Definition, Own
from graphy_producers.ids import segment, unsegment
from graphy_resolvers.binding.roles import PRODUCT

_MOST_PILLARS = 9
_MOST_IN_NAME = 3  # units
_AROUND_PRODUCT = re.compile(r"(^|/)(static|scripts)/|\.config\.\w+$")
Ties = Mapping[tuple[str, str], int]  # by the file that uses and the file that is used


class Pillar(NamedTuple):
    name: str
    layer: int
    modules: list[Definition]  # the largest first
    units: dict[str, str]  # for each file: the folder that it came with, or itself


def is_beside_product(file: str, role: str) -> bool:
    """A drawing also leaves out what only builds the product, or is served as it is."""
    # Below the root, a file with the name of a task script is usually a module like any other.
    is_task_script = "/" not in file and conventions.of_file(file).task_scripts.holds(file)
    return role != PRODUCT or is_task_script or bool(_AROUND_PRODUCT.search(file))


def ties_of(own: Own) -> Counter[tuple[str, str]]:
    """Between files: how many pairs of definitions have an edge."""
    pairs = {(use.src, use.dst) for use in own.uses if use.dst in own.nodes and use.is_firm}
    files = ((own.nodes[src].file, own.nodes[dst].file) for src, dst in pairs)
    return Counter((src, dst) for src, dst in files if src != dst)


def pillars_of(own: Own, ties: Ties) -> list[Pillar]:
    """From the top layer down."""
    modules = _product_modules(own)
    definitions = Counter(node.file for node in own.nodes.values())
    sizes = {
        file: math.sqrt(definitions[file] * max(1, module.end_line))
        for file, module in modules.items()
    }
    repo_of = {file: f"{file.partition('/')[0]}/" for file in modules}
    is_by_repo = bool(own.generation.members) and len(set(repo_of.values())) > 1
    if is_by_repo:
        wanted = _MOST_PILLARS
        unit_of = repo_of
        unit_names = {repo: [segment(repo.removesuffix("/"))] for repo in repo_of.values()}
    else:
        wanted = max(FEWEST_GROUPS, min(_MOST_PILLARS, round(1.2 * math.sqrt(len(modules)))))
        unit_of = _units(sizes)
        unit_names = _unit_names(modules, unit_of, definitions)
    unit_sizes: dict[str, float] = defaultdict(float)
    for file, unit in unit_of.items():
        unit_sizes[unit] += sizes[file]
    if is_by_repo and len(unit_sizes) <= wanted:
        groups = [[repo] for repo in unit_sizes]
    else:
        groups = merged(unit_sizes, between_groups(ties, unit_of), wanted)

    number_of_unit = {unit: number for number, group in enumerate(groups) for unit in group}
    number_of = {file: number_of_unit[unit] for file, unit in unit_of.items()}
    layers = layered(len(groups), links_between(ties, number_of)).layers
    names = _pillar_names(groups, unit_sizes, unit_names)
    found = [Pillar(name, layer, [], {}) for name, layer in zip(names, layers, strict=True)]
    for file in sorted(modules, key=lambda file: -sizes[file]):
        pillar = found[number_of[file]]
        pillar.modules.append(modules[file])
        pillar.units[file] = unit_of[file]
    return sorted(found, key=lambda pillar: (pillar.layer, pillar.name))


def rows(own: Own) -> Iterator[dict[str, Any]]:
    """The view `pillars`."""
    ties = ties_of(own)
    pillars = pillars_of(own, ties)
    files = {file for pillar in pillars for file in pillar.units}
    ties_by_file: dict[str, Counter[str]] = defaultdict(Counter)  # in either direction
    for (src, dst), count in sorted(ties.items()):
        if src in files and dst in files:
            ties_by_file[src][dst] += count
            ties_by_file[dst][src] += count
    for pillar in pillars:
        for module in pillar.modules:
            every = ties_by_file[module.file]
            inside = Counter({file: n for file, n in every.items() if file in pillar.units})
            yield {
                "id": module.id,
                "dotted": module.dotted,
                "file": module.file,
                "line": 1,
                "pillar": pillar.name,
                "layer": pillar.layer,
                "inside": inside.total(),
                "outside": every.total() - inside.total(),
                "evidence": _evidence(pillar, module.file, inside, every.total()),
            }


def _evidence(pillar: Pillar, file: str, ties_inside: Counter[str], all_ties: int) -> str:
    """Why the file is in this pillar."""
    reasons = []
    if pillar.units[file] != file:
        reasons.append(f"it lies in {pillar.units[file]}")
    if ties_inside:
        closest = max(ties_inside, key=ties_inside.__getitem__)
        inside = ties_inside.total()
        reasons.append(f"{inside} of its {all_ties} ties are in this pillar, most with {closest}")
    if reasons:
        return "; ".join(reasons)
    if len(pillar.modules) == 1:
        return "it is a part by itself"
    return "it is used like the others, or lies beside them"


def _product_modules(own: Own) -> dict[str, Definition]:
    """By file. In a repo of nothing but tests and examples, those."""
    modules = dict(sorted(own.modules.items()))
    product = {
        file: module for file, module in modules.items() if not is_beside_product(file, module.role)
    }
    return product or modules


def _units(sizes: Mapping[str, float]) -> dict[str, str]:
    """Each file's unit: itself, or a folder above it. A folder's path ends in a slash."""
    unit_of = dict.fromkeys(sizes, "")
    while (folder := _folder_to_open(unit_of, sizes)) is not None:
        for file in [file for file, unit in unit_of.items() if unit == folder]:
            name, slash, _ = file.removeprefix(folder).partition("/")
            unit_of[file] = folder + name + slash
    return unit_of


def _folder_to_open(unit_of: Mapping[str, str], sizes: Mapping[str, float]) -> str | None:
    """The largest that is too large for a pillar. While there are too few units, any will do."""
    files_of: dict[str, list[str]] = defaultdict(list)
    for file, unit in unit_of.items():
        files_of[unit].append(file)
    folder_sizes = {
        unit: sum(sizes[file] for file in files)
        for unit, files in files_of.items()
        if unit not in sizes
    }
    total = sum(sizes.values())
    candidates = [
        folder
        for folder, size in folder_sizes.items()
        if size > _largest_share(folder, files_of[folder]) * total
    ]
    if not candidates and len(files_of) < FEWEST_GROUPS:
        candidates = list(folder_sizes)
    return max(candidates, key=folder_sizes.__getitem__, default=None)


def _largest_share(folder: str, files: Iterable[str]) -> float:
    """A folder of files alone is one idea, unless it is most of the repo."""
    has_folders = any("/" in file.removeprefix(folder) for file in files)
    return 0.3 if has_folders else 0.5


def _unit_names(
    modules: Mapping[str, Definition], unit_of: Mapping[str, str], definitions: Counter[str]
) -> dict[str, list[str]]:
    """The segments with which the dotted names of each unit's modules begin."""
    # A folder may mix languages, whose names differ. The one with most definitions counts.
    corpora: dict[str, Counter[str]] = defaultdict(Counter)
    for file, unit in unit_of.items():
        corpora[unit][modules[file].corpus] += definitions[file]
    names: dict[str, list[str]] = {}
    for file, unit in unit_of.items():
        if modules[file].corpus == max(corpora[unit], key=corpora[unit].__getitem__):
            segments = modules[file].dotted.split(".")
            names[unit] = shared_start(segments, names.get(unit, segments))
    return names


def _pillar_names(
    groups: list[list[str]], sizes: Mapping[str, float], unit_names: Mapping[str, list[str]]
) -> list[str]:
    """After their largest units: `shop.pay.card` and `shop.pay.cash` give "pay.card + cash"."""
    leading = [
        [unit for unit in group[:_MOST_IN_NAME] if sizes[unit] >= 0.3 * sizes[group[0]]]
        for group in groups
    ]
    segments_of = {
        unit: unit_names[unit] or unit.rstrip("/").split("/") for units in leading for unit in units
    }
    common = len(shared_start(*segments_of.values()))

    def name_of(unit: str, first: str) -> str:
        segments = segments_of[unit]
        is_sibling = unit != first and segments[:-1] == segments_of[first][:-1]
        shown = segments[-1:] if is_sibling or len(segments) <= common else segments[common:]
        return ".".join(unsegment(each.strip("_") or each) for each in shown)

    names = [" + ".join(name_of(unit, units[0]) for unit in units) for units in leading]
    return [
        name if names.count(name) == 1 else units[0]
        for name, units in zip(names, leading, strict=True)
    ]
