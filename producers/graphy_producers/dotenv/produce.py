"""A `.env` file, a Compose file, a Kubernetes manifest or a Dockerfile, to its facts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TextIO, cast

from graphy_producers import dotenv as e
from graphy_producers import facts as f
from graphy_producers.dotenv import Format, Setting, Settings, manifests
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_INTERPOLATION = re.compile(r"(?<!\$)\$\{([A-Z][A-Z0-9_]*)[-:?+}]")


def produce(data: bytes, path: str) -> f.Facts:
    text, written_in = source_text(data), Format.of(path)
    builder = _Builder(text, text.encode())
    settings = _READERS[written_in](text)
    for setting in sorted(settings.found, key=lambda each: each.line):
        if _NAME.fullmatch(setting.name):
            builder.add_setting(setting)
    if written_in is Format.YAML:
        for number, line in enumerate(text.split("\n"), 1):
            for found in _INTERPOLATION.finditer(line.partition("#")[0]):
                builder.add_read(Setting(found[1], number, found.start(1) + 1))
    return builder.finish("", settings.problem)


class _Builder(Builder):
    def add_setting(self, setting: Setting) -> None:
        name, line, column = setting
        if name not in self.definitions:
            self.define(f.VARIABLE, e.KIND, name, f.TOP)
            self.spans[name] = f.Span(name, line, line, name, "")
            self.declares[name] = None
        term = self.term(f.Defined(name))
        self.sites.append(f.Site(f.TOP, f.REFERENCES, term, name, name, line, column, f.WRITE))

    def add_read(self, setting: Setting) -> None:
        name, line, column = setting
        site = f.Site(f.TOP, f.REFERENCES, f.NO_TERM, e.READ, name, line, column, f.OPTIONAL)
        site.arguments = (f.Expression(f.NO_TERM, line, column, string=f.StringShape((name,))),)
        self.sites.append(site)

    def _note_values(self) -> None:
        """None is ever kept."""


def _in_dotenv(text: str) -> Iterator[Setting]:
    """A word alone on its line may be a piece of a value whose quotes are missing."""
    from dotenv.parser import parse_stream

    for binding in parse_stream(cast("TextIO", _Stream(text))):
        written = binding.original.string
        blank_lines = written.count("\n", 0, len(written) - len(written.lstrip()))
        is_setting = binding.value is not None and not _is_padded(written)
        if binding.key and is_setting:
            yield Setting(binding.key, binding.original.line + blank_lines)


def _is_padded(line: str) -> bool:
    """Whether it is the last line of some base64, and only looks like an empty setting."""
    name, _, rest = line.strip().partition("=")
    return not rest.strip("=") and not name.isupper() and "_" not in name and " " not in name


class _Stream:
    """All that the parser asks of a file."""

    def __init__(self, text: str) -> None:
        self.read = lambda: text


def _in_dockerfile(text: str) -> Iterator[Setting]:
    pending = [parse(grammar("dockerfile"), f"{text}\n".encode())]
    while pending:
        node = pending.pop()
        if node.type == "env_pair" and (name := node.child_by_field_name("name")):
            row, column = name.start_point
            yield Setting((name.text or b"").decode(), row + 1, column + 1)
        pending += node.named_children


_READERS: dict[Format, Callable[[str], Settings]] = {
    Format.DOTENV: lambda text: Settings(list(_in_dotenv(text))),
    Format.YAML: manifests.read,
    Format.DOCKERFILE: lambda text: Settings(list(_in_dockerfile(text))),
}
