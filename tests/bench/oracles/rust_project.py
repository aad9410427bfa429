"""Describes a project's crates to rust-analyzer.

Cargo would refuse, since Debian has other versions than the manifests ask for. Here a dependency is
whichever version is at hand, and one that is missing leaves its names unresolved.
"""

import tomllib


def _enabled(manifest, wanted):
    found, pending = set(), list(wanted)
    while pending:
        if (feature := pending.pop()) not in found:
            found.add(feature)
            pending += manifest.get("features", {}).get(feature, ())
    return sorted(
        {
            feature.partition("/")[0]
            for feature in found
            if ":" not in feature and "?" not in feature
        }
    )


def _dependencies(manifest, own):
    """For each dependency: its name in the code, its package, and the features asked of it."""
    for section in (manifest, *manifest.get("target", {}).values()):
        for name, spec in (
            section.get("dependencies", {}) | section.get("dev-dependencies" if own else "", {})
        ).items():
            details = spec if isinstance(spec, dict) else {}
            yield name, details.get("package", name), details.get("features", [])


def crates(root, registry):
    """The `crates` of a rust-project.json: default features, and `cfg(test)` in own crates."""
    packages = {}
    for path in (*sorted(registry.glob("*/Cargo.toml")), *sorted(root.rglob("Cargo.toml"))):
        if "package" in (manifest := tomllib.loads(path.read_text("utf-8"))):
            packages[manifest["package"]["name"]] = (
                path.parent,
                manifest,
                path.is_relative_to(root),
            )
    libraries = {
        name: source
        for name, (folder, manifest, _) in packages.items()
        if (source := folder / manifest.get("lib", {}).get("path", "src/lib.rs")).exists()
    }
    features = {
        name: {"default"} if own else {"default", "std", "alloc"}
        for name, (*_, own) in packages.items()
    }
    for _, manifest, own in packages.values():
        for _, package, asked in _dependencies(manifest, own):
            features.get(package, set()).update(asked)

    def link(name, package):
        if name == package:
            name = packages[package][1].get("lib", {}).get("name", name)
        return {"crate": list(libraries).index(package), "name": name.replace("-", "_")}

    def crate(package, source):
        _, manifest, own = packages[package]
        needed = {name: other for name, other, _ in _dependencies(manifest, own)} | {
            package: package
        }
        return {
            "root_module": str(source),
            "edition": manifest["package"].get("edition", "2015"),
            "deps": [
                link(name, other)
                for name, other in needed.items()
                if libraries.get(other, source) != source
            ],
            "cfg": [f'feature="{feature}"' for feature in _enabled(manifest, features[package])]
            + ["test"] * own,
            "is_workspace_member": own,
        }

    programs = [
        crate(name, source)
        for name, (folder, _, own) in packages.items()
        for pattern in (
            "build.rs",
            "src/main.rs",
            "src/bin/*.rs",
            "tests/*.rs",
            "examples/*.rs",
            "benches/*.rs",
        )
        for source in sorted(folder.glob(pattern))
        if own
    ]
    return [crate(name, source) for name, source in libraries.items()] + programs


def standard_crates(library):
    """core, alloc and std, which rust-analyzer would otherwise ask Cargo and the network about."""
    names = ("core", "alloc", "std")
    return [
        {
            "display_name": name,
            "root_module": f"{library}/{name}/src/lib.rs",
            "edition": "2024",
            "deps": [{"crate": j, "name": below} for j, below in enumerate(names[:i])],
            "is_workspace_member": False,
        }
        for i, name in enumerate(names)
    ]
