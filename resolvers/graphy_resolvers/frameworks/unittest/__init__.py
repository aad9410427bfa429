"""The standard library's unittest, whose classes pytest runs too."""

from graphy_resolvers.plugins.behaviour import Callbacks, Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="unittest",
    language="python",
    packages=("unittest",),
    runner=Lazy(f"{__name__}.runner:RUNNER"),
    testing=Testing(
        bases=Names(
            *("unittest.TestCase", "unittest.case.TestCase"),
            *("unittest.IsolatedAsyncioTestCase", "unittest.async_case.IsolatedAsyncioTestCase"),
            if_unread=["*TestCase*"],
        ),
        hook_names=Names(
            *("setUp", "setUpClass", "setUpModule", "asyncSetUp"),
            *("tearDown", "tearDownClass", "tearDownModule", "asyncTearDown"),
        ),
    ),
    callbacks=Callbacks(entry_points=Names("load_tests")),
)
