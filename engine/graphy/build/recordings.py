"""What a member's locators saw, kept to stand in for the member when it cannot be read."""

from __future__ import annotations

import marshal
import zlib
from typing import Any

from graphy.build.checkouts import Checkout
from graphy_resolvers.binding.layout import Disk, Environment

Answers = dict[str, dict[str, Any]]  # by the method of the disk, then by its argument


class RecordedDisk:
    """A disk that remembers its answers or, with no disk behind it, gives them again."""

    def __init__(self, disk: Disk | None, answers: Answers) -> None:
        self._disk, self.answers = disk, answers

    def entries(self, folder: str) -> dict[str, bool]:
        return dict(self._ask("entries", folder, if_never_asked={}))

    def text(self, path: str) -> str | None:
        text: str | None = self._ask("text", path, if_never_asked=None)
        return text

    def resolve(self, path: str) -> str:
        return str(self._ask("resolve", path, if_never_asked=path))

    def variable(self, name: str) -> str:
        return str(self._ask("variable", name, if_never_asked=""))

    def members(self, archive: str) -> list[str]:
        return list(self._ask("members", archive, if_never_asked=[]))

    def _ask(self, method: str, argument: str, if_never_asked: Any) -> Any:
        answers = self.answers.setdefault(method, {})
        if self._disk:
            answers[argument] = getattr(self._disk, method)(argument)
        return answers.get(argument, if_never_asked)


def dump(checkout: Checkout) -> bytes:
    assert isinstance(checkout.disk, RecordedDisk)
    fields = checkout._asdict()
    fields["disk"] = checkout.disk.answers
    fields["environments"] = {name: each._asdict() for name, each in checkout.environments.items()}
    return zlib.compress(marshal.dumps(fields), 1)


def load(data: bytes) -> Checkout:
    """Raises `ValueError` if the data is damaged."""
    try:
        fields = marshal.loads(zlib.decompress(data))
        environments = fields["environments"]
        fields["environments"] = {name: Environment(**each) for name, each in environments.items()}
        fields["disk"] = RecordedDisk(None, fields["disk"])
        return Checkout(**fields)
    except (EOFError, TypeError, LookupError, zlib.error) as error:
        raise ValueError(error) from error
