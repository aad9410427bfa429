"""Go: its modules and packages, and the rules of its types."""

from graphy_resolvers.plugins.language import Language, Platform, Prelude, Remedies
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Listings, Packages
from graphy_resolvers.plugins.spelling import Spelling

LANGUAGE = Language(
    name="go",
    title="Go",
    suffixes=(".go",),
    producer=Lazy("graphy_producers.go.produce:produce"),
    shapes=Lazy("graphy_producers.go.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    arity=Lazy(f"{__name__}.arity:ARITY"),
    spelling=Spelling(rewrites={r"(?<![^.])\(\*?(\w+)\)(?=\.)": r"\1"}),  # `(*Cart).Add`
    prelude=Prelude(__name__, ".go"),
    platform=Platform(
        name="go",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=("go.mod", "go.work"),
        packages=Packages(
            markers=("vendor/modules.txt",),
            listings=Listings(
                Lazy(f"{__name__}.inventory:INVENTORY"),
                manifests=("go.mod",),
                locks=("go.sum",),
            ),
            variables=("GOENV", "GOMODCACHE", "GOPATH"),
        ),
        remedies=Remedies(not_installed="`go mod download` brings the sources for Go"),
    ),
)
