"""How a verb is declared. Its command, its MCP tool and its Python method are made from this.

    def hunt(
        estate: OpenEstate, name: Annotated[str, Argument()], *, limit: Limit = DEFAULT_LIMIT
    ) -> HuntResult:
        from graphy.features.lookup.hunt import hunt

        return hunt(estate.view(), name, limit)

    HUNT = Verb(
        job=Job.FIND,
        help="Find the definitions that go by a name.",
        examples=("graphy hunt send",),
        run=hunt,
        text=text.hunt,
        exit_code=fails_if_empty,
        methods=(hunt,),
        tool=Tool("Find definitions by name."),
    )

A declaration is in its feature's `verbs.py`, and `graphy/registry.py` has a line for it. The Python
API and `graphy --help` import every declaration, so each imports its logic only when it runs.

Beside the parameters that users give (see `parameters.py`), a function gets any of these that it
names:

    estate   the `OpenEstate`. The command gains --repo, --tenant, --tenant-id and --on-stale.
    where    the first three of those flags, for a verb that opens an estate by itself, or none.
    as_json  whether --json was given.
    server   over MCP, the `Server`.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from graphy.errors import GraphyError

if TYPE_CHECKING:
    from graphy.query.results import Result
    from graphy.query.table import TextTable


class Job(Enum):
    """The headings of `graphy --help`."""

    BUILD = "Build"
    FIND = "Find and read"
    FOLLOW = "Follow a change"
    GUARD = "Guard"
    DRAW = "Draw"
    REMEMBER = "Remember"
    SERVE = "Serve coding agents"


class Cut(Enum):
    """How a tool's reply is shortened to fit its tokens."""

    LAST_ROWS = "last rows"
    """Drop the end of `rows`, and of each list `x` that has an `x_total`."""
    FIRST_ROWS = "first rows"
    LAST_LINES = "last lines"
    """For an answer that would be another one with fewer rows, as a chain would."""


class Tool(NamedTuple):
    """How MCP offers a verb. Each word here is paid for in every agent's context.

    Every tool also takes `repo` and `tokens`. If `run` has a `tokens` of its own, it keeps the
    budget itself, and its result's `text` is the reply.
    """

    description: str
    run: Callable[..., Any] | None = None
    """If not the verb's own."""
    text: Callable[..., list[str]] | None = None
    """If not the verb's own."""
    omits: tuple[str, ...] = ()
    """The parameters of `run` that the tool does not offer."""
    renames: Mapping[str, str] = {}
    """The tool's name for a parameter, by the name that `run` has for it."""
    forgives: Callable[[dict[str, Any]], dict[str, Any]] | None = None
    """Mends what models often send by mistake, before the arguments are checked."""
    cut: Cut = Cut.LAST_ROWS
    is_verbatim: Callable[..., bool] | None = None
    """Whether this reply is for a program to read. Then nothing is added to it or cut from it."""
    is_read_only: bool = True
    uses_network: bool = False


class Verb(NamedTuple):
    """`text` and `exit_code` are given the result, and any arguments of `run` that they name."""

    job: Job
    help: str
    """Its first sentence is the line in `graphy --help`."""
    examples: tuple[str, ...] | Callable[[], Sequence[str]]
    """A function, if they take time to find."""
    run: Callable[..., Any]
    """Returns a result, which is printed as `text` or, with --json, as its `to_dict()`."""
    text: Callable[..., list[str]] | None = None
    """None for a verb with other forms of output. Its `run` prints, and returns the exit code."""
    exit_code: Callable[..., int] | None = None
    """If not always 0."""
    methods: tuple[Callable[..., Any], ...] = ()
    """Functions that take an `OpenEstate` first. Each becomes a method of `graphy.Estate`."""
    tool: Tool | None = None


class Server(Protocol):
    """What the MCP server lends to a tool."""

    @property
    def ranks_by_meaning(self) -> bool:
        """Whether it was started with --semantic."""

    def select(self, query: str, limit: int) -> "TextTable":
        """Runs SQL within the server's limits on time and memory."""


class UsageError(GraphyError):
    """The command adds where to find the verb's help."""

    def __init__(self, message: str) -> None:
        super().__init__("usage", message)


def fails_if_empty(result: "Result[Any]") -> int:
    """The exit code of a search, as grep has it."""
    return 0 if result.total else 1
