"""Django: its models, URLs, views, settings, signals, commands and tests."""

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
    scopes=(Lazy(f"{__name__}.places:scopes"),),
    rules=Lazy(f"{__name__}.rules:RULES"),
    serves_routes=True,
    runner=Lazy(f"{__name__}.runner:RUNNER"),
    tables=(TableSetting(Names.under("django"), "Meta.db_table"),),
    testing=Testing(
        bases=Names.within(
            "django.test", "SimpleTestCase", "TestCase", "TransactionTestCase", "LiveServerTestCase"
        ),
        hook_names=Names("setUpTestData"),
        migration_files=Names("*/migrations/[0-9]*.py"),
        adding_steps=Names("AddIndex", "CreateModel", "ForeignKey", "Index", "swappable_dependency")
        | Names("*Field", "*Validator"),
        altering_steps=Names("AlterField", "RemoveField", "RenameField"),
    ),
    callbacks=Callbacks(
        plain_decorators=_CACHED_PROPERTY,
        wrappers=Names.under("django.views.decorators", "django.contrib.auth.decorators")
        | Names.under("django.utils.decorators", "django.db.transaction"),
        # Of authentication backends, path converters, middleware and database routers.
        protocol_methods=Names(
            *("authenticate", "get_user", "has_perm", "has_module_perms", "get_*_permissions"),
            *("to_python", "to_url", "process_view", "process_exception", "process_request"),
            *("process_response", "process_template_response", "db_for_read", "db_for_write"),
            *("allow_relation", "allow_migrate"),
        ),
        read_variables=Names(
            "urlpatterns", "app_name", "handler40*", "handler500", "register", "default_app_config"
        ),
        container_bases=Names("django.db.models.Model", "django.forms.*Form"),
        container_methods=Names(
            *("save", "delete", "clean", "clean_*", "full_clean", "validate_*", "refresh_from_db"),
            *("from_db", "get_absolute_url", "natural_key", "is_valid"),
        ),
    ),
    reflection=Reflection(
        loaders=Names.under("django"),
        only_loaded=Names("*/management/commands/*", "*/templatetags/*", "*/admin.py", "*urls.py"),
        redirectors=Names.exported("django", "redirect", "*Redirect", "*RedirectView"),
        text_renderers=Names.exported("django", "Template", "from_string"),
    ),
)

# Apart, so that only the few files which may connect a receiver are searched for one.
SIGNALS = Framework(
    name="signal-receivers",
    language="python",
    packages=(
        *("django.dispatch", "django.db.models.signals", "django.core.signals"),
        *("django.contrib.auth.signals", "blinker", "flask.signals", "celery.signals"),
    ),
    hops=1,
    rules=Lazy(f"{__name__}.signals:RULES"),
)
