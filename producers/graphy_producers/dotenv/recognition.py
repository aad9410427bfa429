"""Whether a file sets variables, and its text without their values. Neither parses the file.

The text is searched for leads and so is stored, and that of a broken file must be as safe as any.
"""

from __future__ import annotations

import re

from graphy_producers.dotenv import Format

_OF_COMPOSE_OR_KUBERNETES = re.compile(rb"""(?m)^[\s{-]*["']?(?:services|apiVersion)["']?\s*:""")
_SETS_IN_YAML = re.compile(rb"""\b(?:env|environment|literals)["']?\s*:|\b(?:ConfigMap|Secret)\b""")
_SETS_IN_DOCKERFILE = re.compile(rb"(?im)^\s*ENV\s")

_DOCKER_SETTING = re.compile(r"(?im)^[ \t#]*(?:ENV|ARG)\s(?:.*\\[ \t]*\n(?:\s*(?:#.*)?\n)*)*.*")
_VARIABLES = re.compile(
    r"""(?i)["']?\b(?:\w*env(?:ironment|s|vars)?|literals|variables)["']?\s*:"""
)
_DATA = re.compile(r"""["']?\b(?:data|stringData|binaryData)["']?\s*:""")
_HOLDS_DATA = re.compile(r"\b(?:ConfigMap|Secret)\b")
_ANCHOR = re.compile(r"(?<!\S)&[\w-]")
_ALIAS = re.compile(r"(?<![^\s\[,])\*[\w-]")
_DEFAULT = re.compile(r"(?<=\$\{)(\w+):?[-=?+][^}\n]*")
_START_OF_ENTRY = re.compile(r"[ \t]*(?:-[ \t]+)*")


def sets_variables(data: bytes, path: str) -> bool:
    """A file with Jinja's statements is a template."""
    data = data.replace(b"\0", b"").replace(b"\r", b"\n").lstrip(b"\xef\xbb\xbf\xfe\xff")
    match Format.of(path):
        case Format.YAML:
            is_deployed = _OF_COMPOSE_OR_KUBERNETES.search(data) and b"{%" not in data
            return bool(is_deployed and _SETS_IN_YAML.search(data))
        case Format.DOCKERFILE:
            return bool(_SETS_IN_DOCKERFILE.search(data))
    return True


def without_values(text: str, path: str) -> str:
    """Each line keeps its number."""
    match Format.of(path):
        case Format.YAML:
            return _DEFAULT.sub(r"\1", _yaml_without_values(text))
        case Format.DOCKERFILE:
            blanked = _DOCKER_SETTING.sub(lambda setting: "\n" * setting[0].count("\n"), text)
            return _DEFAULT.sub(r"\1", blanked)
    return ""


def _yaml_without_values(text: str) -> str:
    lines = text.split("\n")
    openings = [_VARIABLES, _DATA] if _HOLDS_DATA.search(text) else [_VARIABLES]
    dropped = {number for opening in openings for number in _blocks(lines, opening)}
    if any(_ALIAS.search(lines[number]) for number in dropped):  # the values are elsewhere
        dropped.update(_blocks(lines, _ANCHOR))
    return "\n".join(["" if number in dropped else line for number, line in enumerate(lines)])


def _blocks(lines: list[str], opening: re.Pattern[str]) -> list[int]:
    """The numbers of the lines that have the opening, and of all that is nested below those."""
    found = []
    column = None  # of the key whose block is open
    for number, line in enumerate(lines):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if column is not None:
            is_item = indent == column and content.startswith("- ")
            if indent > column or is_item or content[:1] in ("", "#", "{", "}", "]"):
                found.append(number)
                continue
            column = None
        if opening.search(line) and (start := _START_OF_ENTRY.match(line)):
            found.append(number)
            column = start.end()
    return found
