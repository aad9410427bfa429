"""The flags that many verbs share."""

from typing import Annotated, NamedTuple

from graphy.build.freshness import ON_STALE
from graphy.query.estate import OpenEstate
from graphy.query.parameters import Option
from graphy.query.verbs import UsageError

DEFAULT_LIMIT = 30

Limit = Annotated[int, Option(f"Rows to show ({DEFAULT_LIMIT}); 0 is all.", "N", minimum=0)]
Depth = Annotated[int | None, Option("Go at most this many hops.", "N", minimum=1)]
OnlyOwn = Annotated[bool, Option("Leave out dependencies.")]
NoTests = Annotated[bool, Option("Leave out tests.")]
OnlySure = Annotated[bool, Option("Follow only sure edges.")]
OnStale = Annotated[str, Option("What to do if the code has changed (refresh).", choices=ON_STALE)]
Repo = Annotated[
    str | None, Option("The repo, if not the one around the working directory.", "PATH")
]


class Where(NamedTuple):
    """Which estate a command is about."""

    repo: str | None
    tenant: str | None
    tenant_id: str | None

    @property
    def path(self) -> str:
        if self.repo and self.tenant:
            raise UsageError("Give --repo or --tenant, not both.")
        return self.repo or self.tenant or "."

    def open(self, on_stale: str = "refresh") -> OpenEstate:
        return OpenEstate(self.path, on_stale=on_stale, tenant_id=self.tenant_id)

    def check_tenant_id(self) -> None:
        """For a verb that otherwise needs no estate."""
        if self.tenant_id:
            self.open()


def where(
    repo: Repo = None,
    tenant: Annotated[str | None, Option("The estate's .graphy/tenant.json.", "FILE")] = None,
    tenant_id: Annotated[str | None, Option("Refuse unless the estate has this id.", "ID")] = None,
) -> Where:
    """What a verb gets as `where`."""
    return Where(repo, tenant, tenant_id)


def estate(where: Where, on_stale: OnStale = "refresh") -> OpenEstate:
    """What a verb gets as `estate`."""
    return where.open(on_stale)
