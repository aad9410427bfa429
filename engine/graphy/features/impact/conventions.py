"""The tests of Go, Java, Rust and C#, as each language's runners find them and take them."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from graphy.features.impact.results import Test
from graphy.store.own import FUNCTIONS, Definition, Own
from graphy_producers.ids import bare, unsegment

GO, MAVEN, GRADLE, CARGO, DOTNET = "go", "maven", "gradle", "cargo", "dotnet"
_GO_TEST = re.compile(r"(Test(?!Main$)|Fuzz|Example)(?![a-z])")
_RUST_TEST = re.compile(r"(\w+_)?test|rstest|test_case|test_matrix|quickcheck|proptest")
_MARKS_TEST = re.compile(
    r"\w*(Test|Fact|Theory|TestMethod)|Test(Case|CaseSource|Factory|Template)|Property"
)
_MARKS_HOOK = re.compile(
    r"(Before|After)\w*|\w*(SetUp|TearDown|Initialize|Cleanup)|DataProvider|Parameters|\w*Rule"
)
_HOOKS = frozenset({"setUp", "tearDown", "Dispose", "DisposeAsync", "InitializeAsync"})


def tests_of(own: Own) -> Iterator[Test]:
    finders: dict[str, Callable[[Own, list[Definition]], Iterator[Test]]]
    finders = {"go": _of_go, "rust": _of_rust, "java": _of_classes, "csharp": _of_classes}
    by_language = defaultdict(list)
    for node in own.nodes.values():
        if node.language in finders:
            by_language[node.language].append(node)
    for language, nodes in by_language.items():
        yield from finders[language](own, nodes)


def arguments(runner: str, names: Sequence[str]) -> list[str]:
    """What makes this runner run just these tests, or none. A name may also be that of a whole class or package."""
    if runner == GO:
        folders, _, tests = zip(
            *(name.partition("::") for name in names or ["./...::$"]), strict=True
        )
        only = [f"-run=^({'|'.join(dict.fromkeys(tests))})$"] if all(tests) else []
        return [*only, *dict.fromkeys(folders)]
    if runner == MAVEN:
        return (
            [f"-Dtest={','.join(names)}", "-Dsurefire.failIfNoSpecifiedTests=false"]
            if names
            else ["-DskipTests"]
        )
    if runner == GRADLE:
        return [f"--tests={name.replace('#', '.')}" for name in names] or ["--dry-run"]
    if runner == CARGO:
        return ["--", *names] if names else ["--no-run"]
    return (
        ["--filter", "|".join(f"FullyQualifiedName~{name}" for name in names)]
        if names
        else ["--list-tests"]
    )


def group_of(test: Test) -> str:
    """What stands for a test and its neighbours, when all of them are chosen."""
    if test.runner == CARGO:
        return test.name.rpartition("::")[0] or test.name
    return test.name.rpartition({GO: "::", DOTNET: "."}.get(test.runner, "#"))[0]


def _of_go(own: Own, nodes: list[Definition]) -> Iterator[Test]:
    functions = [node for node in nodes if node.kind == "func" and node.file.endswith("_test.go")]
    mains = {posixpath.dirname(node.file): node.id for node in functions if node.name == "TestMain"}
    suites: dict[str, list[str]] = defaultdict(
        list
    )  # whoever hands a type to a suite's runner runs its methods
    for use in own.uses:
        held = (
            own.members.get(use.dst, ())
            if use.file.endswith("_test.go") and "://class/" in use.dst
            else ()
        )
        if any(member.kind == "method" and _GO_TEST.match(member.name) for member in held):
            suites[use.src] += [
                member.id
                for member in held
                if re.match("Test|Setup|TearDown|Before|After", member.name)
            ]
    for node in functions:
        folder = posixpath.dirname(node.file)
        if _GO_TEST.match(node.name) and "/testdata/" not in f"/{node.file}":
            around = (*([mains[folder]] if folder in mains else ()), *suites.get(node.id, ()))
            name = f"{f'./{folder}'.rstrip('/')}::{node.name}"
            yield Test(name, GO, node, own.modules[node.file], None, around)


def _of_rust(own: Own, nodes: list[Definition]) -> Iterator[Test]:
    for node in nodes:
        if node.kind == "func" and any(map(_RUST_TEST.fullmatch, _marks(own, node.id))):
            module = own.modules[node.file]
            # Cargo takes any part of a test's path. Where a crate's root lies is not known here, so it may be less.
            in_source = re.search(
                r"(?:^|/)src/(?!bin/)(.*?)(?:/?\b(?:lib|main|mod))?\.rs$", node.file
            )
            inner = bare(node.dotted.removeprefix(f"{module.dotted}.")).split(".")
            outer = in_source[1].split("/") if in_source and in_source[1] else []
            outer = outer if module.dotted.split(".")[-len(outer) :] == outer else []
            yield Test("::".join(map(unsegment, [*outer, *inner])), CARGO, node, module, None, ())


def _of_classes(own: Own, nodes: list[Definition]) -> Iterator[Test]:
    """A test is run on each class that has it or inherits it."""

    @cache
    def runner_in(folder: str) -> str:
        path = own.generation.path_of(folder)
        if (path / "pom.xml").exists():
            return MAVEN
        return (
            GRADLE
            if any(path.glob("*.gradle*"))
            else runner_in(posixpath.dirname(folder))
            if folder
            else MAVEN
        )

    cases = {
        label.src
        for label in own.labels
        if label.edge_type == "inherits" and label.name == "TestCase"
    }
    for cls in (node for node in nodes if node.kind == "class"):
        lineage = own.lineage(cls.id)
        members = [member for id in lineage for member in own.members.get(id, ())]
        is_case = not cases.isdisjoint(lineage) or any(
            id.endswith("junit.framework.TestCase") for id in lineage
        )
        has_only_tests = "Test" in _marks(own, cls.id)  # as in TestNG
        tests: dict[str, Definition] = {}
        around = []
        for member in (member for member in members if member.kind in FUNCTIONS):
            marks = _marks(own, member.id)
            is_constructor = member.name == own.nodes[own.parents[member.id]].name
            if is_constructor or member.name in _HOOKS or any(map(_MARKS_HOOK.fullmatch, marks)):
                around.append(member.id)
            elif (
                has_only_tests
                or any(map(_MARKS_TEST.fullmatch, marks))
                or (is_case and member.name[:4] == "test")
            ):
                overrides = (
                    each
                    for each in members
                    if each.dotted.endswith(f".{member.dotted.rpartition('.')[2]}")
                )
                tests.setdefault(member.name, next(overrides))
        if not tests or "abstract" in own.signatures[cls.id].split():
            continue
        around += [member.id for member in members if member.kind == "var"]
        runner = DOTNET if cls.language == "csharp" else runner_in(posixpath.dirname(cls.file))
        outer, between = ("+", ".") if runner == DOTNET else ("$", "#")
        for name, test in tests.items():
            spelled = f"{_runtime_name(own, cls, outer)}{between}{name}"
            yield Test(
                spelled,
                runner,
                test,
                own.modules[cls.file],
                cls,
                (*around, *_of_enclosing(own, cls)),
            )


def _of_enclosing(own: Own, cls: Definition) -> Iterator[str]:
    """A nested class's tests run inside the hooks of the classes around it."""
    outer = own.parent(cls.id)
    while outer and outer.kind == "class":
        held = (member for id in own.lineage(outer.id) for member in own.members.get(id, ()))
        yield from (
            member.id for member in held if any(map(_MARKS_HOOK.fullmatch, _marks(own, member.id)))
        )
        outer = own.parent(outer.id)


def _runtime_name(own: Own, cls: Definition, separator: str) -> str:
    outer = own.parent(cls.id)
    if outer and outer.kind != "module":
        return f"{_runtime_name(own, outer, separator)}{separator}{cls.name}"
    return ".".join(map(unsegment, bare(cls.dotted).split(".")))


def _marks(own: Own, id: str) -> list[str]:
    """The last names of its annotations or attributes, and of those that the repo's own are made of."""
    found = list(own.decorators.get(id, ()))
    for _, each in found:
        made_of = [
            *own.decorators.get(each, ()),
            *((base.rpartition(".")[2], base) for base in own.bases.get(each, ())),
        ]
        found += [mark for mark in made_of if mark not in found]
    return [name.removesuffix("Attribute") for name, _ in found]
