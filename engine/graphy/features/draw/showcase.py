"""The verb `showcase`: one page that holds the whole estate, and works from disk."""

from __future__ import annotations

import base64
import gzip
import json
import re
from html import escape
from pathlib import Path

from graphy import git
from graphy.build.freshness import View
from graphy.build.members import remote_of, storable
from graphy.bulk import in_bulk
from graphy.errors import GraphyError, without_passwords
from graphy.features.draw import atlas
from graphy.features.draw.results import PageRow, ShowcaseResult
from graphy.query.results import envelope
from graphy.store.home import replace

_PAGE = Path(atlas.__file__).with_name("page")
_SCRIPTS = ("estate", "walks", "map", "search", "panel", "main")
_CLONE_SECONDS = 1800


@in_bulk()
def showcase(view: View) -> ShowcaseResult:
    data = atlas.atlas(view)
    pieces = {
        "title": escape(data["repo"]),
        "style": (_PAGE / "style.css").read_text("utf-8"),
        "script": "\n".join((_PAGE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
        # In base64, nothing from the repo can end the element that holds it.
        "data": base64.b64encode(
            gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
        ).decode(),
    }
    page = re.sub(
        r"\{\{(\w+)\}\}", lambda match: pieces[match[1]], (_PAGE / "index.html").read_text("utf-8")
    )
    try:
        replace(
            path := view.generation.home.aside("showcase") / "index.html",
            page.encode("utf-8", "replace"),
        )
    except OSError as error:
        raise GraphyError(
            "unwritable", f"cannot write the page: {error.strerror} ({error.filename})"
        ) from None
    row = PageRow(file=str(path), bytes=path.stat().st_size, definitions=sum(map(bool, data["id"])))
    return ShowcaseResult(rows=[row], **envelope(view, 1, 0))


def _origins(clone: Path) -> list[str]:
    return [storable(url) for _, url in git.settings(clone, r"^remote\.origin\.url$")]


def is_url(text: str) -> bool:
    return remote_of(text) is not None and not Path(text).exists()


def cloned(url: str, into: Path) -> Path:
    """Into a folder named after it, unless that holds this clone already. Nothing of it is run."""
    name = re.sub(
        r"[^\w.-]", "_", re.split(r"[/:]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    ).lstrip(".-")
    folder = into / (name or "repo")
    try:
        if not folder.exists():
            flags = ("--quiet", "--no-recurse-submodules")
            git.download(into, "clone", *flags, "--", url, folder.name, seconds=_CLONE_SECONDS)
            git.run(folder, "config", "remote.origin.url", storable(url))
        elif not (folder / ".git").exists() or storable(url) not in _origins(folder):
            raise GraphyError(
                "refused",
                f"{folder} exists, and is no clone of that URL; run this in another folder",
            )
    except git.Failed as error:
        raise GraphyError(
            "no-git", f"the repo cannot be cloned: {without_passwords(str(error))}"
        ) from None
    return folder
