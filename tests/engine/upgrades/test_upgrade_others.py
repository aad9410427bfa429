"""`upgrade` of npm packages, and of those whose toolchain keeps every version on disk."""

import json
import os
import sys
import zipfile

import pytest

from graphy.errors import GraphyError
from support import write_files

FAKE_NPM = """
import json, pathlib, shutil, sys
assert "--ignore-scripts" in sys.argv
for name, version in json.loads(pathlib.Path("package.json").read_text())["dependencies"].items():
    source = pathlib.Path({registry!r}, f"{{name}}@{{version}}")
    if not source.exists():
        sys.exit("npm error code ETARGET")
    shutil.copytree(source, pathlib.Path("node_modules", name))
"""


def package(name, version, types, folder="", **fields):
    manifest = json.dumps({"name": name, "version": version, **fields})
    return {f"{folder}package.json": manifest, f"{folder}index.d.ts": types}


@pytest.fixture
def upgraded(project, tmp_path):
    def upgrade(old, new, app):
        repo = project(
            {"package.json": '{"dependencies": {"lib": "1"}}', "app.tsx": app}
            | package("lib", "1.0.0", old, "node_modules/lib/")
        )
        repo.eat()
        write_files(tmp_path / "new", package("lib", "2.0.0", new))
        rows = repo.open().upgrade(str(tmp_path / "new"), limit=0).rows
        return sorted((row["line"], row["change"], row["target"], row["breaks"]) for row in rows)

    return upgrade


def test_names_and_counts(upgraded):
    old = """
        export declare function gone(): void
        export interface Result { errors: string[]; data: number }
        export declare const query: { (key: string, run: () => void): Result }
        export declare function old(): void
        """
    new = """
        export interface Result { issues: string[]; data: number }
        export declare const query: { (options: object): Result }
        /** @deprecated */
        export declare function old(): void
        """
    app = """\
        import { gone, query, type Result } from "lib"
        import * as lib from "lib"
        query("key", () => {})
        const show = (result: Result) => [result.data, result.errors]
        lib.old()
        """
    assert upgraded(old, new, app) == [
        (1, "removed", "lib.gone", True),
        (3, "extra-argument", "lib.query", True),
        (4, "removed", "lib.Result.errors", True),
        (5, "deprecated", "lib.old", False),
    ]


def test_keys_of_options_and_attributes_of_components(upgraded):
    declarations = """
        import type {{ Unknown }} from "elsewhere"
        export interface Options {{ {0}?: number; retry?: {{ {0}?: number }} }}
        export declare const make: ({{ retry }}?: string | Options) => void
        export declare function open(options: Options & Unknown): void
        export declare function Route(props: Options): null
        """
    app = """\
        import { make, open, Route, type Options } from "lib"
        make({ cacheTime: 1, neverThere: 1 })
        make({ retry: { cacheTime: 1 } })
        open({ cacheTime: 1 })
        export const route = <Route key="a" cacheTime={1} />
        export const options: Options = { cacheTime: 1 }
        """
    found = upgraded(declarations.format("cacheTime"), declarations.format("gcTime"), app)
    assert [(line, target) for line, _, target, _ in found] == [
        (2, "make"),
        (3, "make"),
        (5, "Route"),
        (6, "options"),
    ]


def test_a_type_that_only_makes_some_members_required_hides_no_loss(upgraded):
    declarations = """
        type WithRequired<T, K extends keyof T> = T & {{ [_ in K]: {{}} }}
        export type Settled = WithRequired<{{ key?: string; {0}?: number }}, "key">
        """
    app = 'import type { Settled } from "lib"\nconst f = (s: Settled) => [s.key, s.cacheTime]'
    found = upgraded(declarations.format("cacheTime"), declarations.format("gcTime"), app)
    assert [(line, change, breaks) for line, change, _, breaks in found] == [(2, "removed", True)]


def test_bases_and_interfaces(upgraded):
    old = """
        export declare abstract class Base { run(a: string, b: string): void }
        export interface Plugin { start(): void }
        """
    new = """
        export declare abstract class Base { run(a: string): void; abstract stop(): void }
        export interface Plugin { start(signal: object): void; name: string; hint?: string }
        """
    app = """\
        import { Base, type Plugin } from "lib"
        class Job extends Base {
          run(a: string, b: string) {}
        }
        abstract class Partial extends Base {}
        class Ours implements Plugin { start() {} }
        """
    assert upgraded(old, new, app) == [
        (2, "new-abstract", "lib.Base.stop", True),
        (3, "base-changed", "lib.Base.run", True),
        (6, "new-abstract", "lib.Plugin.name", True),
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a script")
def test_a_fetched_package_brings_its_types_and_meets_its_peers(project, tmp_path, monkeypatch):
    registry, program = tmp_path / "registry", tmp_path / "bin/npm"
    write_files(
        tmp_path, {"bin/npm": f"#!{sys.executable}\n{FAKE_NPM.format(registry=str(registry))}"}
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    untyped = {"lib@2/package.json": '{"version": "2.3.0"}', "lib@2/index.js": ""}
    write_files(registry, untyped | package("@types/lib", "2.0.1", "export {}", "@types/lib@2/"))
    store = "node_modules/.pnpm/lib@1.0.0/node_modules/lib"
    repo = project(
        {"package.json": '{"dependencies": {"lib": "1", "plugin": "1"}}'}
        | {"app.ts": 'import { old } from "lib"', f"{store}/package.json": '{"version": "1.0.0"}'}
        | package("@types/lib", "1.0.0", "export const old: 1", "node_modules/@types/lib/")
        | package("plugin", "1.0.0", "", "node_modules/plugin/", peerDependencies={"lib": "^1"})
    )
    (repo.root / "node_modules/lib").symlink_to(repo.root / store)
    repo.eat()
    result = repo.open().upgrade("lib@2")
    assert [(each["package"], each["new"]) for each in result.packages] == [
        ("lib", "2.3.0"),
        ("@types/lib", "2.0.1"),
    ]
    assert [row["change"] for row in result.rows] == ["removed", "conflict"]
    with pytest.raises(GraphyError, match="npm could not get lib@9: code ETARGET"):
        repo.open().upgrade("lib@9")
    with pytest.raises(GraphyError, match="is not the name and version of an npm package"):
        repo.open().upgrade("lib@github:someone/lib")


def test_a_go_module_whose_other_version_is_in_the_cache(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "cache"))
    versions = {"v1.0.0": "func Get() {}\nfunc Put() {}", "v1.1.0": "func Put(a int) {}"}
    for version, code in versions.items():
        files = {"go.mod": "module example.com/lib\n", "lib.go": f"package lib\n{code}\n"}
        write_files(tmp_path / f"cache/example.com/lib@{version}", files)
    repo = project({
        "go.mod": "module app\nrequire example.com/lib v1.0.0\n",
        "main.go": 'package main\nimport "example.com/lib"\nfunc main() {\nlib.Get()\nlib.Put()\n}',
    })  # fmt: skip
    repo.eat()
    rows = repo.open().upgrade("example.com/lib@v1.1.0").rows
    assert [(row["line"], row["change"]) for row in rows] == [
        (4, "removed"),
        (5, "missing-argument"),
    ]
    with pytest.raises(GraphyError, match=r"is not on disk beside v1\.0\.0"):
        repo.open().upgrade("example.com/lib@v1.2.0")


def test_a_crate_whose_other_version_is_in_the_registry(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    for version, code in {"1.0.0": "pub fn get() {}", "2.0.0": ""}.items():
        manifest = f'[package]\nname = "my-lib"\nversion = "{version}"\n'
        files = {"Cargo.toml": manifest, "src/lib.rs": code}
        write_files(tmp_path / f"cargo/registry/src/index/my-lib-{version}", files)
    repo = project({
        "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nmy-lib = "1"\n',
        "src/main.rs": "fn main() { my_lib::get(); }",
    })  # fmt: skip
    repo.eat()
    assert repo.open().upgrade("my-lib@2.0.0").breaking == 1


def test_a_jar_whose_other_version_is_in_the_local_repository(project, tmp_path, monkeypatch):
    monkeypatch.setenv("MAVEN_OPTS", f"-Dmaven.repo.local={tmp_path / 'm2'}")
    for version, code in {
        "1.0": "public void get() {}",
        "2.0": "public void get(int a) {}",
    }.items():
        folder = tmp_path / "m2/org/acme/lib" / version
        folder.mkdir(parents=True)
        with zipfile.ZipFile(folder / f"lib-{version}-sources.jar", "w") as jar:
            jar.writestr("org/acme/Box.java", f"package org.acme; public class Box {{ {code} }}")
    needed = "<groupId>org.acme</groupId><artifactId>lib</artifactId><version>1.0</version>"
    repo = project({
        "pom.xml": f"<project><dependencies><dependency>{needed}</dependency></dependencies></project>",
        "App.java": "import org.acme.Box; class App { void run(Box box) { box.get(); } }",
    })  # fmt: skip
    repo.eat()
    assert repo.open().upgrade("org.acme:lib@2.0").breaking == 1
