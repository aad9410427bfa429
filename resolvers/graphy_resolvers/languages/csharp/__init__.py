"""How C# is located and bound."""

from graphy_resolvers.plugins.language import (
    Dialect,
    Language,
    Platform,
    Prelude,
    Reader,
    in_any_case,
)
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Listings, Packages
from graphy_resolvers.plugins.spelling import Spelling

_RAZOR = Reader(
    producer=Lazy("graphy_producers.csharp.razor.produce:produce"),
    shapes=Lazy("graphy_producers.csharp.razor.produce:shapes"),
)

LANGUAGE = Language(
    name="csharp",
    title="C#",
    suffixes=(".cs",),
    producer=Lazy("graphy_producers.csharp.produce:produce"),
    shapes=Lazy("graphy_producers.csharp.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    arity=Lazy("graphy_resolvers.kits.arity:OverloadArity"),
    spelling=Spelling(names_files_after_types=True),
    dialects=(Dialect("razor", "Razor", (".razor", ".cshtml"), _RAZOR),),
    prelude=Prelude(__name__, ".cs"),
    platform=Platform(
        name="csharp",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=(in_any_case("*.csproj"), in_any_case("*.projitems")),
        packages=Packages(
            variables=("NUGET_PACKAGES",),
            listings=Listings(
                Lazy(f"{__name__}.inventory:INVENTORY"),
                manifests=(
                    *map(in_any_case, ("*.csproj", "*.fsproj", "*.vbproj")),
                    *("Directory.*.props", "Directory.Build.targets", "packages.config"),
                ),
                locks=("packages.lock.json",),
            ),
        ),
    ),
    ignores_case_of_suffix=True,
)
