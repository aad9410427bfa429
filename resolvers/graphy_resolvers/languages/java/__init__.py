"""The Java locator and rules."""

import re

from graphy_resolvers.plugins.language import Language, Platform, Prelude, Remedies
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Listings, Packages, PartOfVariable
from graphy_resolvers.plugins.spelling import Spelling


def _property(name: str, *holders: str) -> PartOfVariable:
    """As in `MAVEN_OPTS=-Dmaven.repo.local=/m2`."""
    return PartOfVariable(name, holders, rf"""-D{re.escape(name)}=("[^"]+"|'[^']+'|\S+)""")


LANGUAGE = Language(
    name="java",
    title="Java",
    suffixes=(".java",),
    producer=Lazy("graphy_producers.java.produce:produce"),
    shapes=Lazy("graphy_producers.java.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    arity=Lazy("graphy_resolvers.kits.arity:OverloadArity"),
    spelling=Spelling(
        rewrites={r"^([\w.$<>?, ]+)#(?=[\w<>]+(\(|$))": r"\1."},  # Javadoc's `Cart#add`
        names_files_after_types=True,
    ),
    prelude=Prelude(__name__, ".java"),
    platform=Platform(
        name="java",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=("pom.xml", "*.gradle", "*.gradle.kts"),
        packages=Packages(
            archives=(".jar",),
            listings=Listings(
                Lazy(f"{__name__}.inventory:INVENTORY"),
                manifests=("pom.xml", "*.gradle", "*.gradle.kts", "*.versions.toml"),
                locks=("gradle.lockfile", "buildscript-gradle.lockfile"),
            ),
            variables=("GRADLE_RO_DEP_CACHE", "GRADLE_USER_HOME"),
            parts_of_variables=(
                _property("maven.repo.local", "MAVEN_OPTS", "MAVEN_ARGS"),
                _property("gradle.user.home", "GRADLE_OPTS"),
            ),
        ),
        remedies=Remedies(not_installed="`mvn dependency:sources` brings the sources for Java"),
    ),
)
