"""`mock.patch` and pytest's `monkeypatch`, which name in a string what they replace."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="mock",
    language="python",
    packages=("unittest", "mock", "pytest", "pytest_mock"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
