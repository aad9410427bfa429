"""The files that no language reads, but that may use a definition by its name.

Those are templates, configuration, and code in other languages. Prose and data are not among them:
a name in the docs breaks nothing.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphy.build import languages
from graphy.errors import without_passwords
from graphy.store import mentions
from graphy.store.mentions import STRING, TEMPLATE, UNREAD_FILE, Mentions, Piece, Source
from graphy_producers.syntax.text import decode, decoded_together

if TYPE_CHECKING:
    from graphy.build.disk import Disk

_TEMPLATE_SUFFIXES = frozenset(
    """.html .htm .xhtml .jinja .jinja2 .j2 .djhtml .njk .mako .pt .tpl .tmpl .gohtml .gotmpl .hbs
    .handlebars .mustache .ejs .pug .jade .liquid .twig .erb .haml .jsp .jspx .ftl .ftlh .vm .tera
    .xaml .axaml .fxml .aspx .ascx .mjml""".split()  # noqa: SIM905
)
_CONFIGURATION_SUFFIXES = frozenset(
    """.yaml .yml .toml .ini .cfg .conf .json .jsonc .json5 .xml .zcml .properties .config .service
    .tf .hcl .mk .dockerfile .csproj .props .targets .feature .robot .pth""".split()  # noqa: SIM905
)
_CONFIGURATION_NAMES = re.compile(
    r"(Dockerfile|Containerfile|Procfile|Jenkinsfile)(\..*)?|(GNUm|M|m)akefile|[Jj]ustfile|crontab"
)
_NO_CONFIGURATION = re.compile(
    r"[.-](lock|shrinkwrap)\.\w+$|(^|/)(locales?|i18n|translations|lang)/"
)
_NEVER_TEXT = re.compile(r"\.(png|jpe?g|gif|ico|webp|pdf|woff2?|ttf|zip|gz|docx|xlsx|mo)$", re.I)
_MOST_BYTES = {STRING: 300_000, TEMPLATE: 1_000_000, UNREAD_FILE: 1_000_000}  # more is data
_DECODED_AT_ONCE = 200


class OtherFile(NamedTuple):
    path: str  # where to read it
    kind: str
    role: str
    sha256: str


def kind_of(path: str, suffix: str) -> str:
    """Whether it is a template or configuration. Empty if neither."""
    if suffix in _TEMPLATE_SUFFIXES:
        return TEMPLATE
    if "/templates/" in f"/{path}":
        return "" if _NEVER_TEXT.search(path) else TEMPLATE
    if suffix in _CONFIGURATION_SUFFIXES:
        return "" if _NO_CONFIGURATION.search(path) else STRING
    return STRING if _CONFIGURATION_NAMES.fullmatch(posixpath.basename(path)) else ""


def whole(text: str) -> bytes:
    """All of a file, as `store/mentions.py` keeps it."""
    without_secrets = without_passwords(text) if "@" in text else text
    return mentions.encoded([Piece(1, mentions.WHOLE_FILE, without_secrets)])


def packed(files: Mapping[str, OtherFile], disk: Disk, before: Path | None) -> bytes:
    """Only the files that the earlier pack lacks are read."""
    known = Mentions(before).by_source() if before else {}
    paths = {
        Source(file, each.kind, each.role, each.sha256): each.path for file, each in files.items()
    }
    new = [source for source in paths if source not in known]
    for start in range(0, len(new), _DECODED_AT_ONCE):
        batch = new[start : start + _DECODED_AT_ONCE]
        contents = [_read(disk.full(paths[source]), source.kind) for source in batch]
        with decoded_together(contents):
            for source, data in zip(batch, contents, strict=True):
                known[source] = whole(_without_secrets(decode(data), source.file))
    return mentions.packed({source: known[source] for source in paths})


def _without_secrets(text: str, file: str) -> str:
    language = languages.of_file_name(file)
    if language and language.named_files:
        return language.named_files.without_secrets.load()(text, file)
    return text


def _read(path: str, kind: str) -> bytes:
    """Past the build's disk, which must keep the digest that the layout has."""
    file = Path(path)
    try:
        is_small = file.is_file() and file.stat().st_size <= _MOST_BYTES[kind]
        return file.read_bytes() if is_small else b""
    except OSError:
        return b""
