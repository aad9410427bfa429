"""The verb `explore`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from graphy.query.estate import OpenEstate
from graphy.query.output import print_verbatim, say
from graphy.query.parameters import Argument, Option, OptionsOf, as_sequence
from graphy.query.verbs import Job, Server, Tool, Verb

if TYPE_CHECKING:
    from graphy.features.explore.results import ExploreResult

_DEFAULT_TOKENS = 2000
_LEVELS = ("map", "structure", "source")
_TOKENIZERS = ("o200k_base", "cl100k_base")


def explore(
    estate: OpenEstate,
    query: str = "",
    *,
    tokens: Annotated[
        int, Option(f"The whole reply's budget ({_DEFAULT_TOKENS}).", "N")
    ] = _DEFAULT_TOKENS,
    level: Annotated[str | None, Option("One resolution, not a mix.", choices=_LEVELS)] = None,
    focus: Annotated[
        str | None, Option("Zoom in on this definition, file or package.", "SYMBOL")
    ] = None,
    pin: Annotated[Sequence[str], Option("Keep this in the view; repeatable.", "SYMBOL")] = (),
    have: Annotated[
        Sequence[str], Option("Leave out what that reply held; repeatable.", "RECEIPT")
    ] = (),
    why: Annotated[bool, Option("Show each item's score.")] = False,
    semantic: Annotated[
        bool, Option("Rank by local embeddings too. Needs the extra [semantic].")
    ] = False,
    tokenizer: Annotated[
        str, Option("How tokens are counted (o200k_base).", choices=_TOKENIZERS)
    ] = "o200k_base",
    format: str = "text",
) -> ExploreResult:
    """The most useful view of the code whose `text`, in this format, fits the tokens."""
    from graphy.features.explore.explore import Explorer, Question

    view = estate.view()
    explorer = estate.kept("explorer", lambda: Explorer(estate.home, say))
    question = Question(
        query=query,
        budget=tokens,
        level=level,
        focus=estate.symbol(focus) if focus else None,
        pins=[estate.symbol(each) for each in as_sequence(pin)],
        have=as_sequence(have),
        why=why,
        semantic=semantic,
        tokenizer=tokenizer,
        format=format,
    )
    return explorer.explore(view, question)


def _explore_command(
    estate: OpenEstate,
    as_json: bool,
    *words: Annotated[str, Argument("[QUERY]")],
    **options: Annotated[Any, OptionsOf(explore)],
) -> int:
    result = explore(estate, " ".join(words), format="json" if as_json else "text", **options)
    print_verbatim(result.text)  # as it was counted
    return 0 if result.rows else 1


def _explore_tool(
    estate: OpenEstate,
    server: Server,
    query: Annotated[str, Argument()] = "",
    **options: Annotated[Any, OptionsOf(explore)],
) -> ExploreResult:
    options["semantic"] = server.ranks_by_meaning
    return explore(estate, query, **options)


EXPLORE = Verb(
    job=Job.FIND,
    help="Show the code that answers a question, in a token budget.",
    examples=('graphy explore "how are redirects followed" --tokens 2000',),
    run=_explore_command,
    methods=(explore,),
    tool=Tool(
        "Answer a question about the code with the relevant source, signatures and a map, "
        f"in `tokens` ({_DEFAULT_TOKENS}). No query: an overview of the repo. "
        "`focus` zooms on a symbol, `pin` keeps symbols, "
        "and `have` takes earlier replies' receipts so that nothing is sent twice.",
        run=_explore_tool,
        omits=("semantic", "tokenizer"),
    ),
)
