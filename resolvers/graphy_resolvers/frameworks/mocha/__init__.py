"""Mocha, with Chai's assertions."""

from graphy_resolvers.plugins.behaviour import Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="mocha",
    language="typescript",
    packages=("mocha", "chai"),
    testing=Testing(
        declarations=Names.within("mocha", "describe", "it", "suite", "test"),
        runner_code=Names(
            "mocha", "mocha[./-]*", "@types/mocha", "chai", "chai[./-]*", "@types/chai*"
        ),
    ),
)
