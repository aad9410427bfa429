"""How far the tests that a Python module defines are the tests that a runner finds in it.

A runner imports the module and looks at what is there. That may be fewer tests, as under
`if sys.platform == "win32":`, or more, as after `test_add = make_test("+")`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from graphy_resolvers.plugins.codebase import FUNCTIONS, Codebase, Definition
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.names import Names, last_name
from graphy_resolvers.plugins.selection import Standing

_SKIPS = Names(
    *("pytest.skip", "pytest.importorskip", "_pytest.outcomes.*", "unittest.*SkipTest"),
    if_unread=["skip", "importorskip"],
)
_HIDES_TESTS = re.compile(r"__test__|\bmetaclass\s*=|abstractmethod|^del\s", re.MULTILINE)
_MAKES_TESTS = re.compile(
    r"\b(globals|locals|vars)\(\)\s*(\[|\.update)|\bload_tests\b|\bmetaclass\s*="
    r"""|\bsetattr\(.*(["']test|\b(cls|Test\w*|\w+Tests?|\w+Case)\s*,)|\bscenarios\("""
)
_IMPORTS_ALL = re.compile(r"^from \S*test\S* import \*", re.MULTILINE)
# These leave a test where and what it is.
_HARMLESS_DECORATOR = re.compile(
    r"\s*@((pytest\.)?mark\.(parametrize|skip|skipif|xfail|usefixtures|filterwarnings|asyncio)\b"
    r"|(unittest\.)?(mock\.)?(patch|skip|skipIf|skipUnless|expectedFailure)\b"
    r"|(override_settings|staticmethod|classmethod|freeze_time|given|example)\b)"
)
_OPENS_BLOCK = re.compile(r"\s+(async|class|def|for|if|match|try|while|with)\b")
_MARK = re.compile(r"\s*@((pytest\.)?mark\.|tag\()")
_PLAIN_BASES = Names("builtins.*", "typing.*", "abc.*", "*TestCase")

_made: WeakKeyDictionary[Conventions, TestModules] = WeakKeyDictionary()


class TestModules:
    @staticmethod
    def of(conventions: Conventions) -> TestModules:
        """Several runners ask the same questions."""
        if conventions not in _made:
            _made[conventions] = TestModules(conventions)
        return _made[conventions]

    def __init__(self, conventions: Conventions) -> None:
        self._code = conventions.code
        self._testing = conventions.testing
        self._lines: dict[str, list[str]] = {}
        self._body_indents: dict[str, int] = {}
        self._standings: dict[str, Standing] = {}

    def members_of(self, module: Definition) -> dict[str, Definition]:
        """By name. Runners take the tests that a module imports for its own."""
        defined = {member.name: member for member in self._code.members.get(module.id, ())}
        return self._imported.get(module.id, {}) | defined

    def members_of_class(self, cls: Definition) -> dict[str, Definition]:
        return {
            member.name: member
            for id in reversed(self._code.lineage(cls.id))
            for member in self._code.members.get(id, ())
        }

    def hooks_of(self, owner: Definition) -> tuple[str, ...]:
        """An override usually calls the hook that it overrides, so all of them count."""
        is_hook = self._testing.hook_names.holds
        if owner.kind == "module":
            return tuple(each.id for name, each in self.members_of(owner).items() if is_hook(name))
        members = self._code.members_with_inherited(owner.id)
        return tuple(each.id for each in members if is_hook(each.name))

    def is_test_case(self, cls: Definition) -> bool:
        return cls.kind == "class" and self._code.may_descend_from(cls.id, self._testing.bases)

    def standing_of(self, node: Definition) -> Standing:
        """Of a module, class or function by itself. A test has the worst of those that hold it."""
        if node.id not in self._standings:
            self._standings[node.id] = max(self._doubts_about(node), default=Standing.SURE)
        return self._standings[node.id]

    def _doubts_about(self, node: Definition) -> Iterator[Standing]:
        if node.kind == "module":
            text = self.text_of(node)
            if node.id in self.skipped_on_import or _HIDES_TESTS.search(text):
                yield Standing.MAY_BE_RENAMED
            if "pytestmark" in text:
                yield Standing.MAY_BE_FILTERED
            return
        if self._is_conditional(node):
            yield Standing.MAY_BE_RENAMED
        for decorator in self._decorator_lines.get(node.id, ()):
            line = self._line(node.file, decorator)
            if not _HARMLESS_DECORATOR.match(line):
                yield Standing.MAY_BE_FILTERED if _MARK.match(line) else Standing.MAY_BE_RENAMED
        for id in self._code.lineage(node.id)[1:]:
            if base := self._code.nodes.get(id):
                yield self.standing_of(self._code.modules[base.file])
                if id in self._decorator_lines:  # marks are inherited
                    yield Standing.MAY_BE_FILTERED

    def _is_conditional(self, node: Definition) -> bool:
        """Whether it is indented further than its place in a module or class explains."""
        parent, indent = self._code.parent(node.id), _indent(self._line(node.file, node.line))
        if not parent or parent.kind == "module":
            return indent > 0
        if parent.id not in self._body_indents:
            body = self._lines_of(parent.file)[parent.line : parent.end_line]
            statements = filter(_OPENS_BLOCK.match, body)
            self._body_indents[parent.id] = min(map(_indent, statements), default=0)
        return indent > self._body_indents[parent.id]

    def may_make_tests(self, module: Definition) -> bool:
        """Whether it may have tests that no definition shows."""
        text = self.text_of(module)
        if _MAKES_TESTS.search(text) or _IMPORTS_ALL.search(text):
            return True
        for member in self.members_of(module).values():
            if self._may_be_assigned_a_test(member):
                return True
            if member.name.startswith("Test") or self.is_test_case(member):
                inherited = self._code.members_with_inherited(member.id)
                if self._may_inherit_foreign_tests(member) or any(
                    map(self._may_be_assigned_a_test, inherited)
                ):
                    return True
        return False

    def _may_be_assigned_a_test(self, member: Definition) -> bool:
        """As in `test_add = make_test("+")`, but not `test_cases = [1, 2]`."""
        if member.kind != "var" or not member.name.lower().startswith("test"):
            return False
        line = self._line(member.file, member.line)
        return bool(re.match(rf"\s*{re.escape(member.name)}\s*=\s*[A-Za-z_]", line))

    def _may_inherit_foreign_tests(self, cls: Definition) -> bool:
        code = self._code
        own = [id for id in code.lineage(cls.id) if id in code.nodes]
        for base in (base for id in own for base in code.bases_of(id)):
            if base.id in code.nodes or _PLAIN_BASES.holds(base.name):
                continue
            if not base.id:
                return True
            members = code.members_in_dependency(base.id)
            if any(last_name(member.name).startswith("test") for member in members):
                return True
        return False

    @cached_property
    def skipped_on_import(self) -> set[str]:
        """The modules whose import may end in a skip, theirs or that of one which they import."""
        code = self._code
        skippers = {use.src for use in code.uses_of(_SKIPS) if use.edge_type == "calls"}
        users = defaultdict(list)
        for use in code.uses:
            if code.nodes[use.src].kind in FUNCTIONS or use.has("lazy"):
                continue
            if use.edge_type == "calls" and use.dst in skippers:
                users[use.dst].append(use.src)
            elif use.edge_type == "imports" and (module := code.module_of(use.dst)):
                users[module.id].append(use.src)
        found, pending = set(skippers), list(skippers)
        for id in pending:
            onward = list(users.get(id, ()))
            if code.nodes[id].kind not in FUNCTIONS and (module := code.module_of(id)):
                onward.append(module.id)
            pending += set(onward) - found
            found.update(onward)
        return found

    def text_of(self, module: Definition) -> str:
        return "\n".join(self._lines_of(module.file))

    def _lines_of(self, file: str) -> list[str]:
        if file not in self._lines:
            self._lines[file] = (self._code.text(file) or "").split("\n")
        return self._lines[file]

    def _line(self, file: str, number: int) -> str:
        return "".join(self._lines_of(file)[number - 1 : number])

    @cached_property
    def _decorator_lines(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for uses in (self._code.uses, self._code.labels):
            for use in uses:
                if use.edge_type == "decorates":
                    found[use.src].append(use.line)
        return found

    @cached_property
    def _imported(self) -> dict[str, dict[str, Definition]]:
        return _imported_definitions(self._code)


def _imported_definitions(code: Codebase) -> dict[str, dict[str, Definition]]:
    found: dict[str, dict[str, Definition]] = defaultdict(dict)
    for use in code.uses:
        is_own_import = use.edge_type == "imports" and use.dst in code.nodes
        if is_own_import and use.has("binds") and not use.has("lazy"):
            found[use.src][use.has("binds")] = code.nodes[use.dst]
    return found


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
