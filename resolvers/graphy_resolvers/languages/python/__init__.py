"""The locator and the rules for Python."""

from graphy_resolvers.plugins.language import BY_PROVISIONING, Language, Platform, Prelude
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.spelling import Spelling

LANGUAGE = Language(
    name="python",
    title="Python",
    suffixes=(".py", ".pyi"),
    producer=Lazy("graphy_producers.python.produce:produce"),
    shapes=Lazy("graphy_producers.python.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    spelling=Spelling(package_file="__init__", builtin_scope="builtins"),
    prelude=Prelude(__name__, ".pyi"),
    platform=Platform(
        name="python",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=(
            "pyproject.toml",
            "setup.py",
            "setup.cfg",
            "pytest.ini",
            "tox.ini",
            "requirements*.txt",
            "requirements/*.txt",
        ),
        installs_for_each_repo=True,
        remedies=BY_PROVISIONING,
    ),
)
