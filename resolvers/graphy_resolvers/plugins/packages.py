"""Where a platform's installed packages are, and how they get there."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from graphy_resolvers.plugins.lazy import Lazy

if TYPE_CHECKING:
    from graphy_resolvers.plugins.environments import Environments
    from graphy_resolvers.plugins.inventory import Inventory
    from graphy_resolvers.plugins.provisioning import Workshop
    from graphy_resolvers.plugins.releases import Releases


class PartOfVariable(NamedTuple):
    """One setting inside environment variables whose other parts may be passwords."""

    name: str
    holders: tuple[str, ...]
    pattern: str
    """Its one group is the value. The last match counts."""


class Listings(NamedTuple):
    """The files that say which packages are wanted. Patterns are as in `Platform.project_files`."""

    inventory: Lazy[Inventory]
    manifests: tuple[str, ...]
    locks: tuple[str, ...] = ()
    """Names. Beside a manifest, such a file counts even if git ignores it."""


class Packages(NamedTuple):
    folders: tuple[str, ...] = ()
    """Names of folders that hold them, such as `node_modules`. Nothing there is the repo's own."""
    markers: tuple[str, ...] = ()
    """Files that show a folder to be such a one: `pyvenv.cfg`, or `vendor/modules.txt`."""
    archives: tuple[str, ...] = ()
    """Suffixes of the zip files whose sources are read in place."""
    variables: tuple[str, ...] = ()
    """Environment variables that say where they are. Eat remembers them for `Disk.variable`."""
    parts_of_variables: tuple[PartOfVariable, ...] = ()
    listings: Listings | None = None
    environments: Lazy[Environments] = Lazy("graphy_resolvers.plugins.environments:NONE")
    provision: Lazy[Callable[[Workshop], None]] = Lazy(
        "graphy_resolvers.plugins.provisioning:nothing"
    )
    releases: Lazy[Releases] | None = None
    """Fetches another version of one. Without it, `upgrade` takes only what is on disk."""
