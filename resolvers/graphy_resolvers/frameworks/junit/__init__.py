"""JUnit 3, 4 and 5, and the engines that run on its platform."""

from graphy_resolvers.plugins.behaviour import Reflection, Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

_TESTS = Names(
    "org.junit.Test",
    "org.junit.experimental.theories.Theory",
    "org.junit.jupiter.api.Test",
    "org.junit.jupiter.api.RepeatedTest",
    "org.junit.jupiter.api.TestFactory",
    "org.junit.jupiter.api.TestTemplate",
    "org.junit.jupiter.params.ParameterizedTest",
    "net.jqwik.api.Property",
    if_unread=["*Test"],  # other libraries compose theirs of these
)

FRAMEWORK = Framework(
    name="junit",
    language="java",
    packages=("org.junit", "junit"),
    rules=Lazy(f"{__name__}.rules:RULES"),
    testing=Testing(
        decorators=_TESTS,
        bases=Names("junit.framework.TestCase"),
        hook_decorators=Names(
            *("org.junit.*Before*", "org.junit.*After*", "org.junit.*Rule"),
            "org.junit.runners.Parameterized.Parameters",
            if_unread=["Before*", "After*"],
        ),
        hook_names=Names("setUp", "tearDown"),
        runner_code=Names.under("org.junit", "junit"),
    ),
    reflection=Reflection(
        name_lookups=Names.within(
            "org.junit.jupiter.params.provider", "MethodSource", "FieldSource"
        )
    ),
)
