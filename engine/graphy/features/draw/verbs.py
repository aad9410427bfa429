"""The verbs `draw` and `showcase`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from graphy.query.estate import OpenEstate
from graphy.query.flags import Where
from graphy.query.output import print_json, print_lines, print_verbatim, save, say
from graphy.query.parameters import Argument, Option, OptionsOf
from graphy.query.verbs import Cut, Job, Tool, Verb
from graphy.store import finding

if TYPE_CHECKING:
    from graphy.features.draw.results import DrawResult, ShowcaseResult

_FORMATS_BY_SUFFIX = {".svg": "svg", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid"}
_FORMAT = Option("How to draw it (text).", choices=("text", "mermaid", "dot", "svg"))
_BY = Option(
    "The boxes of the whole repo (services, if it has three).", choices=("pillars", "services")
)


def draw(
    estate: OpenEstate,
    symbol: Annotated[str | None, Argument()] = None,
    *,
    radius: Annotated[
        int | None, Option("How many hops around the symbol (1).", "N", minimum=1)
    ] = None,
    format: Annotated[str, _FORMAT] = "text",
    by: Annotated[str | None, _BY] = None,
) -> DrawResult:
    """The pillars, a package's modules or a symbol's neighbours, as text, mermaid, dot or svg."""
    from graphy.features.draw.draw import draw

    return draw(estate.view(), symbol and estate.symbol(symbol), radius, format, by)


def _draw_command(
    estate: OpenEstate,
    as_json: bool,
    symbol: Annotated[str | None, Argument()] = None,
    format: Annotated[str | None, _FORMAT] = None,
    out: Annotated[
        str | None, Option("Write to this file. Its suffix sets the format.", "FILE")
    ] = None,
    **options: Annotated[Any, OptionsOf(draw)],
) -> int:
    format = format or _FORMATS_BY_SUFFIX.get(Path(out or "").suffix.lower(), "text")
    result = draw(estate, symbol, format=format, **options)
    if out:
        save(Path(out), result.text.encode())
    if as_json:
        print_json(result.to_dict())
    elif not out:
        print_verbatim(result.text)
    return 0


DRAW = Verb(
    job=Job.DRAW,
    help="Draw the repo's pillars or services, a package, or a symbol's neighbours.",
    examples=("graphy draw Client.send --radius 2 --out send.svg",),
    run=_draw_command,
    methods=(draw,),
    tool=Tool(
        "A diagram of the repo's main parts; "
        "with `symbol`, of a package's modules or a definition's neighbours.",
        run=draw,
        text=lambda result: result.text.splitlines(),
        cut=Cut.LAST_LINES,
        is_verbatim=lambda format: format != "text",
    ),
)


def showcase(estate: OpenEstate) -> ShowcaseResult:
    """Writes one page in which to explore the estate, offline."""
    from graphy.features.draw.showcase import showcase

    return showcase(estate.view())


def _showcase_command(
    where: Where,
    as_json: bool,
    source: Annotated[str | None, Argument("[PATH | GIT-URL]")] = None,
    opens: Annotated[bool, Option("Open the page in a browser.", flags=("--open",))] = False,
) -> int:
    from graphy.features.draw.showcase import cloned, is_url
    from graphy.features.eat.progress import progress_bar
    from graphy.features.eat.verbs import eat

    if source and is_url(source):
        path = cloned(source, Path.cwd())
    else:
        path = Path(source or where.repo or where.tenant or ".").resolve()
    # A folder that is named is shown by itself, even if there is an estate around it.
    has_estate = finding.home_of(path).manifest.exists() if source else finding.nearest(path)
    if not has_estate and not where.tenant:
        with progress_bar() as progress:
            eat(path, progress=progress)
    result = showcase(OpenEstate(path, tenant_id=where.tenant_id))
    (page,) = result.rows
    if as_json:
        print_json(result.to_dict())
    else:
        size = f"{page['definitions']:,} definitions, {page['bytes'] / 1e6:.1f} MB"
        print_lines([f"Wrote {page['file']} ({size})"])
    if opens:
        _open_in_browser(Path(page["file"]))
    return 0


def _open_in_browser(page: Path) -> None:
    import webbrowser

    if not webbrowser.open(page.as_uri()):
        say("no browser could be started; open that file in one")


SHOWCASE = Verb(
    job=Job.DRAW,
    help="Write a page with a zoomable map of the repo.",
    examples=("graphy showcase --open",),
    run=_showcase_command,
    methods=(showcase,),
)
