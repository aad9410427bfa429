"""A package with its files: which crate each file is in, and what its module is called."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from graphy_producers import ids
from graphy_producers import rust as r
from graphy_resolvers.binding.layout import OWN, Place, Source, Target
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.rust import trees
from graphy_resolvers.languages.rust.manifests import NO_PACKAGE, Package
from graphy_resolvers.languages.rust.trees import File, Forest, Parent

_PROGRAM = re.compile(
    r"src/main\.rs|build\.rs|(?:src/bin|tests|examples|benches)/[^/]+(?:/main)?\.rs"
)
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests|benches)/")


@dataclass(slots=True)
class Home:
    """A package, or the files that are in none."""

    package: Package
    origin: str
    corpus: str
    workspace: str  # of the repo, whose lock says what it depends on
    forest: Forest = field(init=False)
    crates: dict[str, Target] = field(default_factory=dict)  # by the name that code uses

    @property
    def has_library(self) -> bool:
        return self.package.root in self.forest.files

    def key(self, path: str) -> str:
        return path if self.origin == OWN else f"/{self.corpus}/{self.relative(path)}"

    def relative(self, path: str) -> str:
        return path.removeprefix(f"{self.package.folder}/")

    def crate(self, root: str) -> str:
        return f"crate:{self.key(root)}"

    def source(self, path: str) -> Source:
        """Its place has no dotted name yet."""
        file = path if self.origin == OWN else self.relative(path)
        return Source(
            self.key(path), path, Place(self.origin, "rust", file, self.corpus, dotted="")
        )

    def arrange(self, paths: list[str], declared: Mapping[str, Sequence[str]]) -> None:
        """Puts the repo's files into crates: the library first, then the programs.

        If nothing declares `src/cart/tax.rs`, it goes below `src/cart.rs`, as its path suggests.
        """
        forest = self.forest = Forest(set(paths).__contains__, lambda _: declared, is_own=True)
        library, roots = self.package.root, self._crate_roots(paths)
        # A file that a `mod` may mean waits, so that its declarer gets to it first.
        children = set(_possible_children(paths, declared))
        for path in sorted(roots, key=lambda path: path != library and path in children):
            if path not in forest.files:
                forest.add_crate(path, is_test=self._is_among_tests(path) and path != library)
        by_folder = {file.folder: file for file in reversed(forest.files.values())}

        def parents_first(path: str) -> tuple[bool, int, str]:
            return path in children, trees.folder_of(path).count("/"), path

        for path in sorted(paths, key=parents_first):
            if path in forest.files:
                continue
            folder, is_test = trees.folder_of(path), self._is_among_tests(path)
            parent = by_folder.get(posixpath.dirname(folder))
            if parent and (self.package is not NO_PACKAGE or parent.root in roots):
                file = File(
                    path, parent.root, Parent(parent.path), folder, is_test or parent.is_test
                )
                forest.add_tree(file)
                by_folder.setdefault(folder, file)
            else:
                forest.add_crate(path, is_test)

    def _crate_roots(self, paths: list[str]) -> list[str]:
        if self.package is NO_PACKAGE:
            names = ("lib.rs", "main.rs")
            return [path for name in names for path in paths if posixpath.basename(path) == name]
        usual = [
            path
            for path in paths
            if _PROGRAM.fullmatch(self.relative(path)) and not path.endswith("/mod.rs")
        ]
        return [
            path for path in (self.package.root, *self.package.programs, *usual) if path in paths
        ]

    def _is_among_tests(self, path: str) -> bool:
        return bool(_TEST_FOLDER.search(self.relative(path)))

    def dotted_names(self) -> dict[str, str]:
        """By path. A file whose usual name is taken is named by its whole path in the package."""
        names: dict[str, str] = {}
        taken: set[str] = set()
        for path in self.forest.files:
            dotted = ".".join(map(ids.segment, self._usual_name(path)))
            if dotted in taken:
                dotted = ".".join(map(ids.segment, self.relative(path).split("/")))
            names[path] = dotted
            taken.add(dotted)
        return names

    def _usual_name(self, path: str) -> list[str]:
        """In `shop`, `src/cart.rs` is `shop.cart`, and `tests/cart.rs` is `tests.cart`."""
        package, stem = self.package, trees.folder_of(path)
        if package is NO_PACKAGE:
            return stem.removeprefix("src/").split("/") if stem else ["mod"]
        if path == package.root or (self.relative(path) == "src/main.rs" and not self.has_library):
            return [package.library]
        source_folders = (posixpath.dirname(package.root), joined(package.folder, "src"))
        around = (each for each in source_folders if each and stem.startswith(f"{each}/"))
        base = next(around, package.folder)
        names = (stem.removeprefix(f"{base}/") or "mod").split("/")
        if base == package.folder and self.forest.files[path].root != package.root:
            return names
        return [package.library, *names]


def _possible_children(paths: list[str], declared: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Whether or not the file that declares them turns out to be a crate's root."""
    for path in paths:
        for specifier in trees.child_specifiers(declared[path]):
            for folder in (trees.folder_of(path), posixpath.dirname(path)):
                yield from trees.candidates(path, folder, r.Child.of(specifier))
