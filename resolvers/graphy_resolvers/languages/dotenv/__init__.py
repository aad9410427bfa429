"""A node for each environment variable that a file sets. `frameworks.environment` has readers."""

from __future__ import annotations

from typing import Final

from graphy_resolvers.plugins.language import Language, NamedFiles, Platform
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.spelling import Quoting, Spelling

# The key of a module that lists under each name the file that holds its node, in each repo.
CATALOG: Final = "/environment"

LANGUAGE = Language(
    name="dotenv",
    title="dotenv",
    suffixes=(),
    named_files=NamedFiles(
        patterns=(
            *(".env", ".env[.-]*", "*.env", "*.env.*", ".flaskenv"),
            *("env.example", "env.sample", "env.template", "*.yaml", "*.yml"),
            *("Dockerfile", "Dockerfile.*", "*.[Dd]ockerfile", "Containerfile", "Containerfile.*"),
        ),
        is_one=Lazy("graphy_producers.dotenv.recognition:sets_variables"),
        without_secrets=Lazy("graphy_producers.dotenv.recognition:without_values"),
    ),
    producer=Lazy("graphy_producers.dotenv.produce:produce"),
    semantics=Lazy(f"{__name__}.semantics:EnvironmentSemantics"),
    conventions=Lazy("graphy_resolvers.plugins.conventions:DeclarationConventions"),
    spelling=Spelling(quoting=Quoting(quotes=())),
    platform=Platform(name="env", locator=Lazy(f"{__name__}.locator:Locator")),
)
