"""The repo's own functions that read the variable which a parameter names: `env_flag("DEBUG")`."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Function
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.environment import reads


def names_passed_at(file: SourceFile, site: f.Site) -> Iterator[f.Expression]:
    """The arguments of a call that its callee reads variables by."""
    for callee in file.ev.value(file.unit, site.term):
        if not isinstance(callee, Function) or callee.definition.unit.place.origin != OWN:
            continue
        function = callee.definition
        naming: dict[str, int] = file.ev.get(
            function.memos, names_passed_at, {}, _naming_parameters, file, function
        )
        skipped = 1 if callee.receiver and function.fact.flags & f.RECEIVES else 0
        for position, argument in enumerate(site.arguments, skipped):
            if argument.keyword in naming or (not argument.keyword and position in naming.values()):
                yield argument


def _naming_parameters(asker: SourceFile, function: Def) -> dict[str, int]:
    """With their positions. Whoever asks depends on this function's code, and not on its file's."""
    ev = asker.ev
    home = SourceFile(ev, function.unit)
    outermost = around = function
    while parent := ev.parent(around):
        around = parent
        if around.fact.sort == f.FUNCTION and around.id:
            outermost = around
    positions = ev.code(function.unit, outermost.fact.path)
    parameters = _parameters(home, positions, function)
    found = {}
    for site in positions.sites:
        if site.owner != function.key or not any(x.name in parameters for x in site.arguments):
            continue
        read = reads.at(home, site)
        keys = [read.key] if read and not read.is_layered else names_passed_at(home, site)
        found.update(
            {key.name: parameters.index(key.name) for key in keys if key.name in parameters}
        )
    return found


def _parameters(home: SourceFile, positions: f.Positions, function: Def) -> list[str]:
    if positions.bodies is None:
        signatures = home.ev.body(function).signatures
        return [each.name for signature in signatures[-1:] for each in signature.parameters]
    return [
        name for body in positions.bodies if body.key == function.key for name in body.parameters
    ]
