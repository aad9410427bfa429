"""Maven's and Gradle's tests, and what the JDK calls where no edge shows it."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.class_tests import ClassRunner
from graphy_resolvers.plugins.codebase import Codebase, Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility
from graphy_resolvers.plugins.modifiers import visibility_in_class
from graphy_resolvers.plugins.names import Names

_NULLNESS_PACKAGES = (
    "androidx.annotation",
    "edu.umd.cs.findbugs.annotations",
    "jakarta.annotation",
    "javax.annotation",
    "lombok",
    "org.checkerframework.checker.nullness.qual",
    "org.jetbrains.annotations",
    "org.jspecify.annotations",
    "org.springframework.lang",
)
_PLAIN_ANNOTATIONS = Names(
    *(f"{package}.{name}" for package in _NULLNESS_PACKAGES for name in ("NonNull", "Nullable"))
) | Names.within(
    "java.lang", "Deprecated", "FunctionalInterface", "SafeVarargs", "SuppressWarnings"
)


class _BuildTool(ClassRunner):
    def classes(self, conventions: Conventions) -> list[Definition]:
        return [
            cls
            for cls in super().classes(conventions)
            if _build_tool_of(conventions.code, cls.file) == self.name
        ]


class Maven(_BuildTool):
    name = "maven"

    def arguments(self, names: Sequence[str]) -> list[str]:
        if not names:
            return ["-DskipTests"]
        return [f"-Dtest={','.join(names)}", "-Dsurefire.failIfNoSpecifiedTests=false"]


class Gradle(_BuildTool):
    name = "gradle"

    def arguments(self, names: Sequence[str]) -> list[str]:
        return [f"--tests={name.replace('#', '.')}" for name in names] or ["--dry-run"]


def _build_tool_of(code: Codebase, path: str) -> str:
    """That of the nearest build file above."""
    while path:
        path = posixpath.dirname(path)
        names = code.entries(path)
        if "pom.xml" in names:
            break
        if any(name.endswith((".gradle", ".gradle.kts")) for name in names):
            return Gradle.name
    return Maven.name


class JavaConventions(Conventions):
    runners = (Maven(), Gradle())

    standard_callbacks = Callbacks(
        plain_decorators=_PLAIN_ANNOTATIONS,
        plain_bases=Names("java.*Exception", "javax.*Exception", "java.*Error", "java.lang.Enum"),
        protocol_methods=Names(
            *("equals", "hashCode", "toString", "valueOf"),
            *("readObject", "readResolve", "writeObject", "writeReplace"),
        ),
    )
    standard_reflection = Reflection(
        importers=Names("java.lang.Class.forName", "java.util.ServiceLoader.load*"),
        spawners=Names.under("java.lang.ProcessBuilder"),
    )

    needs_imports = False
    imports_run_code = False
    is_statically_typed = True

    routine_members = Names("toString")

    def visibility(self, node: Definition) -> Visibility:
        return visibility_in_class(self.code, node)


CONVENTIONS = JavaConventions
