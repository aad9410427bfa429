"""What a layout gets once its locators are done: roles, the other files, and its blind spots."""

from __future__ import annotations

from collections.abc import Mapping

from graphy.build import blind_spots
from graphy.build.checkouts import Checkout
from graphy.build.disk import Disk, joined
from graphy.build.other_files import OtherFile
from graphy.build.roles import MINIFIED, Roles
from graphy.build.state import Layout
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.roles import GENERATED, VENDORED


def completed(layout: Layout, checkouts: Mapping[str, Checkout], disk: Disk) -> Layout:
    """`checkouts` are by member. A single repo's has the empty name."""
    roles = {
        member: Roles(checkout.roles, [file for each in checkout.sources.values() for file in each])
        for member, checkout in checkouts.items()
    }
    for key, record in layout.records.items():
        place, content = record.place, record.content
        if place.origin == OWN:
            path = place.file.removeprefix(f"{place.member}/") if place.member else place.file
            is_minified = content.problem.startswith(MINIFIED)
            mark = GENERATED if is_minified and content.mark != VENDORED else content.mark
            place = roles[place.member].of_source(path, place, mark)
            layout.records[key] = record._replace(place=place)
    for member, checkout in checkouts.items():
        for path, kind in sorted(checkout.others.items()):
            role = roles[member].of_other(path)
            if role not in (GENERATED, VENDORED):
                full = joined(layout.members[member].path, path) if member else path
                file = f"{member}/{path}" if member else path
                layout.others[file] = OtherFile(full, kind, role, disk.digest(full))
    return blind_spots.noted(layout, checkouts)
