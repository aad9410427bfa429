"""JavaScript's tests, and what the language and its tools call where no edge shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphy_resolvers.binding import reasons
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.codebase import FUNCTIONS, Codebase, Label, Use
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names
from graphy_resolvers.plugins.runner import FileRunner, Test

_NAMED_AS_TEST = re.compile(r"[./_-](test|spec|cy)\.\w+$|(^|/)__tests__/.*(?<!\.d\.ts)$")
_SCRIPT_SUFFIXES = ("[jt]s", "[cm][jt]s")


class JavaScriptRunner(FileRunner):
    """Jest, Vitest and Mocha all take files. So a test is a file, by its name or by its calls."""

    name = "js"
    loads_unused_test_files = True

    def tests(self, conventions: Conventions) -> Iterator[Test]:
        modules = [node for node in conventions.nodes if node.kind == "module" and node.is_test]
        if not modules:
            return
        declaring = _files_that_declare_tests(conventions.code, conventions.testing.declarations)
        for module in modules:
            if module.file in declaring or _NAMED_AS_TEST.search(module.file):
                yield Test(module.file, self, node=module, module=module)


def _files_that_declare_tests(code: Codebase, declarations: Names) -> set[str]:
    """Runners give `it` and `test` as globals, and other packages export their own. So any that is
    not the language's or the repo's counts. One of the repo's counts if it may lead to a runner's.
    """
    labels = [
        label
        for label in code.labels
        if label.reason != reasons.BUILTIN  # as `/x/.test(text)` is
        and (declarations.may_hold(label.referent) or declarations.resembles(label.name))
    ]
    namesakes = [use for use in code.uses if declarations.resembles(use.referent.name)]
    direct: list[Use | Label] = [*labels, *(use for use in namesakes if use.dst not in code.nodes)]
    declarers = {use.src for use in direct}
    files = {use.file for use in direct}
    for use in namesakes:
        own = code.nodes.get(use.dst)
        if own and (own.kind not in FUNCTIONS or own.id in declarers):
            files.add(use.file)
    return files


class TypeScriptConventions(Conventions):
    runners = (JavaScriptRunner(),)
    ecosystem = Lazy(f"{__package__}.ecosystem:NPM")

    standard_callbacks = Callbacks(
        plain_bases=Names("Error", "RangeError", "ReferenceError", "SyntaxError", "TypeError"),
        special_methods=Names("__*__"),
        protocol_methods=Names(
            *("constructor", "handleEvent", "return", "then", "throw"),
            *("toJSON", "toString", "valueOf"),
        ),
        # Hosts of functions and of extensions look these up, and are never imported.
        entry_points=Names("default", "handler", "setup"),
        loaded_files=Names("*.d.ts", "*.d.[cm]ts", "*.config.*", "*.stories.*", "index.*"),
    )
    standard_reflection = Reflection(
        member_readers=Names("Reflect.get"),
        spawners=Names("child_process", "child_process[./]*"),
    )

    tool_scripts = Names(
        *(f"*.{role}.{end}" for role in ("config", "conf", "setup") for end in _SCRIPT_SUFFIXES),
        "setupTests.*",
    )
    task_scripts = Names("Gruntfile.*")
    routine_members = Names("toString")
    artifacts = Names("node_modules")


CONVENTIONS = TypeScriptConventions
