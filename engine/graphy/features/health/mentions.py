"""The reasons, in the repo's text, to think that a definition with no edge to it is used."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator

from graphy.build import languages, sources
from graphy.build.stored_layout import layout_of
from graphy.query import repo_files
from graphy.store.own import Definition, Own
from graphy_resolvers.binding.layout import OWN

_WORD = re.compile(r"[\w$]+")
# A quoted name, a tag of a template, or a line of an example.
_NAMES_IN_CODE = re.compile(r"""["'`]([\w$.:]+)["'`]|\{[{%]([^}\n]*)|^\s*>>> (.*)""", re.MULTILINE)
_FOR_OUTSIDERS = re.compile(r"deprecat|>>> |@example|@public|code-block::|```", re.IGNORECASE)
# These name what once was, or are made from the code.
_NO_EVIDENCE = re.compile(
    r"(^|/)(change|history|news|release)[^/]*(/|$)|[.-]lock(\.\w+)?$|\.po$", re.IGNORECASE
)
_PATH = re.compile(r"[\w@~./-]+", re.ASCII)
_QUOTED_PATH = re.compile(r"""["'`]([\w@~-]*[./][\w@~./-]+)["'`?]""")
_NAMES_FOR_SOURCES = ("@", "~", "src", "dist", "build", "out")
_MAY_NAME_FILES = re.compile(
    r"(^|/)\.?[\w-]+$|Dockerfile|\.(json[c5]?|ya?ml|toml|ini|cfg|conf|sh|html?|mdx|tf|service|ejs)$"
)
_LONGEST_PROJECT_FILE = 100_000  # a longer one is data
_MAY_IMPORT = re.compile(r"\.(mdx?|html?|marko|ejs|erb|njk|hbs|pug|php)$")
_IMPORT = re.compile(r"\bimport\b([\w$\s,{}*]{1,2000})\bfrom\b")
_MOST_TEXT_BYTES = 1_000_000


def is_for_outsiders(own: Own, node: Definition) -> bool:
    """Only what others call is deprecated, or shown with an example."""
    record = layout_of(own.generation).records[node.file]
    lines = sources.lines_of(own.generation.home.root, record) or []
    return bool(_FOR_OUTSIDERS.search("\n".join(lines[node.line - 1 : node.end_line])))


def mentioned(own: Own, names: set[str]) -> set[str]:
    """Those of the names that stand in a string of the code, or in a file that is not code."""
    found: set[str] = set()
    if names:
        for text in _texts(own):
            found |= names.intersection(_WORD.findall(text))
    return found


def files_named(own: Own, files: Collection[str]) -> set[str]:
    """Those whose path stands in a project file or a string, other than a resolved import.

    `dist/jobs/mail.js` names `src/jobs/mail.ts`: only the last folder and the stem must agree.
    """
    if not files:
        return set()
    endings: set[str] = set()
    for record in layout_of(own.generation).records.values():
        if record.place.origin == OWN:
            code = "\n".join(sources.lines_of(own.generation.home.root, record) or ())
            followed = {each for each, target in record.links.items() if isinstance(target, str)}
            paths = set(_QUOTED_PATH.findall(code)) - followed
            endings.update(_ending(path, record.place.file) for path in paths)
    for file, text in _other_files(own, _MAY_NAME_FILES):
        if len(text) <= _LONGEST_PROJECT_FILE:
            paths = {each for each in _PATH.findall(text) if "." in each or "/" in each}
            endings.update(_ending(path, file) for path in paths)
    return {file for file in files if not endings.isdisjoint(_endings_that_name(file))}


def _ending(path: str, written_in: str) -> str:
    """`jobs/mail` for `dist/jobs/mail.js`, and `mail` where no folder is given."""
    is_script = languages.of_file(path) is not None
    if path.startswith(("./", "../")) and not is_script:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(written_in), path))
    *folders, stem = (posixpath.splitext(path)[0] if is_script else path).split("/")
    if folders and folders[-1] not in (".", ".."):
        return _in_folder(folders[-1], stem)
    return stem if is_script else ""


def _endings_that_name(file: str) -> list[str]:
    *folders, stem = f"src/{file}".rpartition(".")[0].split("/")
    whole = _in_folder(folders[-1], stem)
    return [whole] if stem == "index" else [whole, stem]  # that stem is too common to count alone


def _in_folder(folder: str, stem: str) -> str:
    return f"src/{stem}" if folder in _NAMES_FOR_SOURCES else f"{folder}/{stem}"


def imported_by_unread_files(own: Own) -> set[str]:
    """The words of the imports in documents and pages, such as MDX."""
    statements = (
        each for _, text in _other_files(own, _MAY_IMPORT) for each in _IMPORT.findall(text)
    )
    return {word for each in statements for word in _WORD.findall(each)}


def _other_files(own: Own, wanted: re.Pattern[str] | None = None) -> Iterator[tuple[str, str]]:
    """Each wanted file with its text. By default, those that are not code."""
    for prefix, root in own.generation.repos.items():
        for file in repo_files.listed(root):
            is_wanted = wanted.search(file) if wanted else prefix + file not in own.modules
            if is_wanted and not _NO_EVIDENCE.search(file):
                yield file, repo_files.text_of(root / file, _MOST_TEXT_BYTES)


def _texts(own: Own) -> Iterator[str]:
    for record in layout_of(own.generation).records.values():
        if record.place.origin == OWN:
            code = "\n".join(sources.lines_of(own.generation.home.root, record) or ())
            yield " ".join(map("".join, _NAMES_IN_CODE.findall(code)))
    for _, text in _other_files(own):
        yield text
