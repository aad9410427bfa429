"""pytest: its tests, fixtures and hooks."""

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FIXTURES = Names(
    "pytest.fixture",
    "_pytest.fixtures.fixture",
    "pytest_asyncio.fixture",
    "pytest_asyncio.plugin.fixture",
    "pytest.yield_fixture",
    "_pytest.fixtures.yield_fixture",
    "pytest_cases.fixture",
    "pytest_cases.*.fixture",
)

FRAMEWORK = Framework(
    name="pytest",
    language="python",
    packages=("pytest", "pytest_asyncio", "pytest_cases"),
    rules=Lazy(f"{__name__}.requests:RULES"),
    runner=Lazy(f"{__name__}.runner:RUNNER"),
    testing=Testing(
        fixtures=FIXTURES,
        hook_names=Names(
            *("setup", "setup_module", "setup_class", "setup_function", "setup_method"),
            *(
                "teardown",
                "teardown_module",
                "teardown_class",
                "teardown_function",
                "teardown_method",
            ),
        ),
        runner_code=Names.under("pytest", "_pytest"),
        runner_files=Names("conftest.py", "test_*"),
    ),
    callbacks=Callbacks(wrappers=FIXTURES, import_hooks=Names("pytest_*")),
    reflection=Reflection(name_lookups=Names("_pytest.fixtures.FixtureRequest.getfixturevalue")),
)
