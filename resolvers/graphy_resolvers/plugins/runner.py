"""A test runner: which tests it would find, and how it is told to run some of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, NamedTuple, Protocol

from graphy_resolvers.plugins.selection import CommandLine, Files, Selection, Standing

if TYPE_CHECKING:
    from graphy_resolvers.plugins.codebase import Definition
    from graphy_resolvers.plugins.conventions import Conventions
    from graphy_resolvers.plugins.lazy import Lazy
    from graphy_resolvers.plugins.names import Names


class Test(NamedTuple):
    name: str
    """As its runner takes it."""
    runner: Runner
    node: Definition
    """A function, or a module if the runner takes only whole files."""
    module: Definition
    """The one that it is collected from."""
    holder: Definition | None = None
    """The class that it is run on."""
    around: tuple[str, ...] = ()
    """The ids of what runs before and after it, besides its fixtures."""
    loads: tuple[str, ...] = ()
    """The ids of other modules that the runner loads for it."""
    project: str = ""
    """The folder of the settings or the build that it belongs to."""
    standing: Standing = Standing.SURE
    is_opaque: bool = False
    """Whether it may run any code of its language, as a doctest or a browser's test may."""


class Context(NamedTuple):
    """What was running when a line was recorded."""

    tests: tuple[str, ...]
    """Their names. None for what ran outside any test that is known."""
    is_setup: bool


class Recording(Protocol):
    """What a runner knows about the coverage data of its runs, for `observe`."""

    command: str
    """One that records which lines each test runs."""

    def contexts(self, labels: Iterable[str], tests: Sequence[Test]) -> dict[str, Context]:
        """What each of the data's labels stands for."""

    def sources_of_installed(self, path: str) -> Sequence[str]:
        """If this measured file is an installed copy, the paths that it may have in the repo."""

    def is_shared_hook(self, id: str) -> bool:
        """Whether this one of a test's `around` runs once for several tests."""

    def is_shared_fixture(self, decorators: str) -> bool:
        """The same of a fixture, by the text of its decorators."""


class CalledFunction(NamedTuple):
    name: str
    start: int
    """Any number that tells it from its namesakes in the file."""
    was_called: bool


class FileRun(NamedTuple):
    """What one test file ran, from its first import on. Paths are absolute."""

    test: str
    started: float
    """In seconds since the epoch."""
    is_whole: bool
    """False if only some of its tests were asked for."""
    functions: Mapping[str, Sequence[CalledFunction]]
    loaded: Set[str]
    """The files whose top level it ran."""


class FileRecording(Protocol):
    """For `observe` too, where each test file is run apart and leaves a record in a folder."""

    command: str
    """One that observes the usual folder."""
    unseen_runners: Names
    """They run code where the record does not see it, such as in another thread."""

    def read(self, data: bytes) -> FileRun:
        """Raises `ValueError`, with the reason, for a record that cannot be used."""

    def name_of(self, function: Definition, holder: Definition) -> str:
        """As a `CalledFunction` has it."""


class Runner(ABC):
    name: str
    """As `--runner` takes it."""
    is_default = False
    """Whether `--format args` prefers it to the repo's other runners."""
    is_alternative = False
    """Whether `--format args` takes it only if it is asked to."""
    project_files: Sequence[str] = ()
    """Started beside one of these, it runs only the tests below that folder."""
    names_begin_with_path = False
    """If so, a name is `PATH` or `PATH::REST`, and `arguments` gets the path as seen from the
    working directory."""
    loads_unused_test_files = False
    """Whether its settings may load set-up files, which no test imports."""
    sends_requests = False
    """Whether its tests drive a running application, whose code may be in any language."""
    recording: Recording | None = None
    file_recording: Lazy[Callable[[], FileRecording]] | None = None

    @abstractmethod
    def tests(self, conventions: Conventions) -> Iterable[Test]:
        """Among the code of one language."""

    def group_of(self, test: Test) -> str:
        """The name that stands for a test and its neighbours, when all of them are chosen."""
        return test.name

    @abstractmethod
    def arguments(self, names: Sequence[str]) -> list[str]:
        """What makes it run just these tests or groups. For no names: run nothing, and succeed."""

    def may_hold_tests(self, path: str, files: Files) -> bool:
        """Of a file that graphy has not read. If so, only the whole suite is safe."""
        return False

    def select(self, selection: Selection) -> CommandLine:
        """A run with these must fail if, and only if, the change makes a plain run fail."""
        if not selection.chosen:
            return self.select_none(selection)
        return CommandLine(self.arguments(self.spelled(selection)))

    def select_none(self, selection: Selection) -> CommandLine:
        return CommandLine(self.arguments([]))

    def select_all(self, selection: Selection, reason: str) -> CommandLine:
        return CommandLine(self.whole_suite(selection), f"{self.name} runs all tests: {reason}")

    def whole_suite(self, selection: Selection) -> list[str]:
        """The arguments of a plain run, in which the runner finds the tests by itself."""
        return []

    def spelled(self, selection: Selection) -> list[str]:
        """The names of the chosen tests, as `arguments` takes them."""
        if not self.names_begin_with_path:
            return selection.names()
        parts = (name.partition("::") for name in selection.names())
        return [selection.path_to(path) + colons + rest for path, colons, rest in parts]


class FileRunner(Runner):
    """A runner that takes each file, or each `FILE::TEST`, as an argument."""

    names_begin_with_path = True

    def group_of(self, test: Test) -> str:
        return test.module.file

    def arguments(self, names: Sequence[str]) -> list[str]:
        if not names:  # with no arguments it would run everything
            return ["--version"]
        misread = ("-", "@", ":", "#")  # as an option, a file of arguments or a comment
        return [f"./{name}" if name.startswith(misread) else name for name in names]
