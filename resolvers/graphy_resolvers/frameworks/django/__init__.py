"""Django: its test cases, and the modules that its settings load."""

from graphy_resolvers.binding.tables import TableSetting
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection, Testing
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

_CACHED_PROPERTY = Names("django.utils.functional.cached_property")

FRAMEWORK = Framework(
    name="django",
    language="python",
    packages=("django",),
    runner=Lazy(f"{__name__}.runner:RUNNER"),
    tables=(TableSetting(Names.under("django"), "Meta.db_table"),),
    testing=Testing(
        bases=Names.within(
            "django.test", "SimpleTestCase", "TestCase", "TransactionTestCase", "LiveServerTestCase"
        ),
        hook_names=Names("setUpTestData"),
    ),
    callbacks=Callbacks(plain_decorators=_CACHED_PROPERTY),
    reflection=Reflection(loaders=Names.under("django"), clients=Names("django.test.*Client*")),
)
