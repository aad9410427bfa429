"""The verbs that make pictures, and their flags."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from graphy import api
from graphy.cli.flags import graphy, json_flag, on_estate, on_stale_flag, show, where
from graphy.cli.output import print_json
from graphy.store import finding

_BY_SUFFIX = {".svg": "svg", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid"}


@graphy.command()
@click.argument("symbol", required=False)
@click.option(
    "--radius", type=click.IntRange(min=1), metavar="N", help="How many hops around the symbol (1)."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "mermaid", "dot", "svg"]),
    help="How to draw it (text).",
)
@click.option("--out", metavar="FILE", help="Write to this file. Its suffix sets the format.")
@on_stale_flag
@on_estate
def draw(
    opened: api.Estate,
    symbol: str | None,
    radius: int | None,
    form: str | None,
    out: str | None,
    as_json: bool,
) -> int:
    """Draw the repo's pillars, a package, or a symbol's neighbours.

    \b
    graphy draw Client.send --radius 2 --out send.svg
    """
    result = opened.draw(
        symbol, radius=radius, format=form or _BY_SUFFIX.get(Path(out or "").suffix.lower(), "text")
    )
    if out:
        from graphy.cli.estate import save

        save(Path(out), result.text.encode())
    if as_json:
        print_json(result.to_dict())
    elif not out:
        sys.stdout.buffer.write(result.text.encode())
    return 0


@graphy.command()
@click.argument("source", required=False, metavar="[PATH | GIT-URL]")
@click.option("--open", "is_opened", is_flag=True, help="Open the page in a browser.")
@json_flag
@where
def showcase(
    source: str | None,
    is_opened: bool,
    as_json: bool,
    repo: str | None,
    tenant: str | None,
    tenant_id: str | None,
) -> int:
    """Write a page with a zoomable map of the repo.

    \b
    graphy showcase --open
    """
    from graphy.cli.progress import progress_bar
    from graphy.features.draw.showcase import cloned, is_url

    path = (
        cloned(source, Path.cwd())
        if source and is_url(source)
        else Path(source or repo or tenant or ".").resolve()
    )
    if not tenant and not (
        finding.home_of(path).manifest.exists() if source else finding.nearest(path)
    ):
        with progress_bar() as progress:
            api.eat(path, progress=progress)
    result = api.open(path, tenant_id=tenant_id).showcase()
    (row,) = result.rows
    show(
        result,
        as_json,
        lambda: [
            f"Wrote {row['file']} ({row['definitions']:,} definitions, {row['bytes'] / 1e6:.1f} MB)"
        ],
    )
    if is_opened:
        import webbrowser

        if not webbrowser.open(Path(row["file"]).as_uri()):
            print("graphy: no browser could be started; open that file in one", file=sys.stderr)
    return 0
