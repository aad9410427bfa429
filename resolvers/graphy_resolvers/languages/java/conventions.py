"""What the JDK calls where no edge shows it."""

from __future__ import annotations

from graphy_resolvers.languages.java.runners import Gradle, Maven
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.codebase import Definition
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
        clients=Names.under("java.net.http", "io.restassured", "okhttp3", "org.openqa.selenium"),
    )

    needs_imports = False
    imports_run_code = False
    is_statically_typed = True

    routine_members = Names("toString")

    def visibility(self, node: Definition) -> Visibility:
        return visibility_in_class(self.code, node)


CONVENTIONS = JavaConventions
