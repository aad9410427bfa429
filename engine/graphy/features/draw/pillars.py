"""Proposes a repo's few main parts.

Folders are the authors' own grouping, so they are kept whole unless they are too large to be one part. The smallest
group then joins the one that it is most tied to, or most like, until few are left. Nothing is random. In a tenant,
the repos take the place of folders.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from graphy.features.draw.layers import layered
from graphy.prefixes import shared_start
from graphy.store.own import Definition, Own
from graphy_producers.facts.ids import segment, unsegment

_LEAST, _MOST = 3, 9
BESIDE_PRODUCT = re.compile(
    r"(^|/)(examples?|samples?|docs?|docs_src|bench(marks?)?|_?vendor(ed)?|third_party|static|scripts|js_tests)/"
    r"|^(setup|noxfile|conftest|Gruntfile)\.\w+$|\.config\.\w+$"
)
Ties = Mapping[tuple[str, str], int]


class Pillar(NamedTuple):
    name: str
    layer: int
    modules: list[Definition]  # the largest first
    units: dict[str, str]  # for each file: the folder that it came with, or itself


def ties_of(own: Own) -> Counter[tuple[str, str]]:
    """Between files: how many pairs of definitions have an edge."""
    pairs = {(use.src, use.dst) for use in own.uses if use.dst in own.nodes and use.is_firm}
    files = ((own.nodes[src].file, own.nodes[dst].file) for src, dst in pairs)
    return Counter(pair for pair in files if pair[0] != pair[1])


def pillars_of(own: Own, ties: Ties) -> list[Pillar]:
    """From the top layer down."""
    modules = {
        file: m
        for file, m in sorted(own.modules.items())
        if not m.is_test and not BESIDE_PRODUCT.search(file)
    }
    modules = modules or dict(sorted(own.modules.items()))
    counts = Counter(node.file for node in own.nodes.values())
    sizes = {
        file: math.sqrt(counts[file] * max(1, module.end_line)) for file, module in modules.items()
    }
    repos = (
        {file: f"{file.partition('/')[0]}/" for file in modules} if own.generation.members else {}
    )
    by_repo = len(set(repos.values())) > 1
    wanted = _MOST if by_repo else max(_LEAST, min(_MOST, round(1.2 * math.sqrt(len(modules)))))
    units = repos if by_repo else _units(sizes, wanted)
    weights: dict[str, float] = defaultdict(float)
    for file, unit in units.items():
        weights[unit] += sizes[file]
    is_few = by_repo and len(weights) <= wanted
    groups = (
        [[unit] for unit in weights] if is_few else _grouped(weights, _between(ties, units), wanted)
    )
    group_of = {unit: number for number, group in enumerate(groups) for unit in group}
    layers, _ = layered(
        len(groups), _between(ties, {file: group_of[unit] for file, unit in units.items()})
    )
    dotted = (
        {unit: [segment(unit[:-1])] for unit in weights}
        if by_repo
        else _dotted(modules, units, counts)
    )
    names, found = _names(groups, weights, dotted), []
    for number, name in enumerate(names):
        files = sorted(
            (file for file in units if group_of[units[file]] == number),
            key=lambda file: -sizes[file],
        )
        found.append(
            Pillar(
                name,
                layers[number],
                [modules[file] for file in files],
                {f: units[f] for f in files},
            )
        )
    return sorted(found, key=lambda pillar: (pillar.layer, pillar.name))


def _dotted(
    modules: Mapping[str, Definition], units: Mapping[str, str], counts: Counter[str]
) -> dict[str, list[str]]:
    """What the names of each unit's modules begin with."""
    dotted: dict[str, list[str]] = {}
    corpora: dict[str, Counter[str]] = defaultdict(
        Counter
    )  # a folder may mix languages, whose names differ
    for file, unit in units.items():
        corpora[unit][modules[file].corpus] += counts[file]
    for file, unit in units.items():
        if modules[file].corpus == corpora[unit].most_common(1)[0][0]:
            path = modules[file].dotted.split(".")
            dotted[unit] = shared_start(path, dotted.get(unit, path))
    return dotted


def rows(own: Own) -> Iterator[dict[str, Any]]:
    """The view `pillars`."""
    ties = ties_of(own)
    pillars = pillars_of(own, ties)
    name_of = {module.file: pillar.name for pillar in pillars for module in pillar.modules}
    around: dict[str, Counter[str]] = defaultdict(Counter)
    for (src, dst), count in sorted(ties.items()):
        if src in name_of and dst in name_of:
            around[src][dst] += count
            around[dst][src] += count
    for pillar in pillars:
        for module in pillar.modules:
            near = Counter(
                {file: count for file, count in around[module.file].items() if file in pillar.units}
            )
            inside, total, unit = (
                near.total(),
                around[module.file].total(),
                pillar.units[module.file],
            )
            evidence = [f"it lies in {unit}"] if unit != module.file else []
            evidence += (
                [
                    f"{inside} of its {total} ties are in this pillar, most with {max(near, key=near.__getitem__)}"
                ]
                if near
                else []
            )
            alone = (
                "it is a part by itself"
                if len(pillar.modules) == 1
                else "it is used like the others, or lies beside them"
            )
            place = {"id": module.id, "dotted": module.dotted, "file": module.file, "line": 1}
            yield place | {
                "pillar": pillar.name,
                "layer": pillar.layer,
                "inside": inside,
                "outside": total - inside,
                "evidence": "; ".join(evidence) or alone,
            }


def _between(ties: Ties, group_of: Mapping[str, Any]) -> dict[tuple[Any, Any], float]:
    found: dict[tuple[Any, Any], float] = defaultdict(int)
    for (src, dst), count in sorted(ties.items()):
        if src in group_of and dst in group_of and group_of[src] != group_of[dst]:
            found[group_of[src], group_of[dst]] += count
    return found


def _units(sizes: Mapping[str, float], wanted: int) -> dict[str, str]:
    """Opens the largest folder while it is far larger than a part should be, or there are too few to choose from."""
    units, total = dict.fromkeys(sizes, ""), sum(sizes.values())
    while True:
        held: dict[str, list[str]] = defaultdict(list)
        for file, unit in units.items():
            held[unit].append(file)
        folders = {
            unit: sum(map(sizes.__getitem__, files))
            for unit, files in held.items()
            if unit not in sizes
        }
        has_folders = {
            unit for unit in folders if any("/" in file[len(unit) :] for file in held[unit])
        }
        # A folder of files alone is one idea, unless it is most of the repo.
        large = [
            u for u, size in folders.items() if size > (0.3 if u in has_folders else 0.5) * total
        ]
        if not (candidates := large or (list(folders) if len(held) < min(wanted, _LEAST) else [])):
            return units
        opened = max(candidates, key=folders.__getitem__)
        for file in held[opened]:
            name, slash, _ = file[len(opened) :].partition("/")
            units[file] = opened + name + slash


def _grouped(
    weights: Mapping[str, float], ties: Mapping[tuple[str, str], float], wanted: int
) -> list[list[str]]:
    groups, sizes, total = {unit: [unit] for unit in weights}, dict(weights), sum(weights.values())
    uses: dict[str, Counter[str]] = {unit: Counter() for unit in weights}
    users: dict[str, Counter[str]] = {unit: Counter() for unit in weights}
    for (src, dst), count in ties.items():
        uses[src][dst] = users[dst][src] = int(count)

    def affinity(small: str, other: str) -> float:
        degrees = [uses[each].total() + users[each].total() + 1 for each in (small, other)]
        tied = (uses[small][other] + users[small][other]) / math.sqrt(degrees[0] * degrees[1])
        alike = (_cosine(uses[small], uses[other]) + _cosine(users[small], users[other])) / 2
        shared = shared_start(small.rstrip("/").split("/")[:-1], other.rstrip("/").split("/"))
        # What mostly uses and what is mostly used lie in different layers, however closely they are tied.
        apart = abs(
            (uses[small].total() + 0.5) / degrees[0] - (uses[other].total() + 0.5) / degrees[1]
        )
        return round(
            (tied + 0.3 * alike + 0.01)
            * (1.1 - apart) ** 3
            * (1 + len(shared)) ** 2
            / math.sqrt(0.05 + sizes[other] / total),
            9,
        )

    while len(groups) > 1:
        small = min(groups, key=lambda unit: (sizes[unit], unit))
        if len(groups) <= wanted and (sizes[small] > 0.02 * total or len(groups) <= _LEAST):
            break
        others = [unit for unit in groups if unit != small]
        near = (
            [unit for unit in others if unit in uses[small] or unit in users[small]]
            if len(others) > 200
            else []
        )
        host = max(near or others[-200:], key=lambda other: affinity(small, other))
        groups[host] += groups.pop(small)
        sizes[host] += sizes[small]
        for outward, inward in ((uses, users), (users, uses)):
            for other, count in outward[small].items():
                del inward[other][small]
                if other != host:
                    outward[host][other] += count
                    inward[other][host] += count
    return [
        sorted(group, key=lambda unit: (-weights[unit], unit))
        for _, group in sorted(groups.items())
    ]


def _cosine(a: Counter[str], b: Counter[str]) -> float:
    product = sum(count * b[key] for key, count in a.items())
    return (
        product / math.sqrt(sum(n * n for n in a.values()) * sum(n * n for n in b.values()))
        if product
        else 0
    )


def _names(
    groups: list[list[str]], weights: Mapping[str, float], dotted: Mapping[str, list[str]]
) -> list[str]:
    """After the units that make up most of each, less what all their names begin with."""
    leading = [
        [unit for unit in group[:3] if weights[unit] >= 0.3 * weights[group[0]]] for group in groups
    ]
    paths = {
        unit: dotted[unit] or unit.rstrip("/").split("/") for units in leading for unit in units
    }
    shared = len(shared_start(*paths.values()))

    def name(unit: str, first: str) -> str:
        start = (
            len(paths[unit]) - 1
            if unit != first and paths[unit][:-1] == paths[first][:-1]
            else shared
        )
        return ".".join(
            unsegment(each.strip("_") or each) for each in paths[unit][start:] or paths[unit][-1:]
        )

    names = [" + ".join(name(unit, units[0]) for unit in units) for units in leading]
    return [
        each if names.count(each) == 1 else units[0]
        for each, units in zip(names, leading, strict=True)
    ]
