"""Go, Cargo, Maven and Gradle can each be told to keep packages elsewhere."""

import io
import zipfile
from pathlib import Path

import pytest

from support import write_files

POM = """<project><artifactId>shop</artifactId><dependencies><dependency>
    <groupId>org</groupId><artifactId>lib</artifactId><version>1</version>
    </dependency></dependencies></project>"""


@pytest.fixture(autouse=True)
def _no_variables(monkeypatch):
    for name in ("GOENV", "GOMODCACHE", "GOPATH", "CARGO_HOME", "MAVEN_OPTS", "MAVEN_ARGS"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(("name", "below"), [("GOMODCACHE", ""), ("GOPATH", "pkg/mod")])
def test_go_env_w(project, tmp_path, monkeypatch, name, below):
    monkeypatch.setenv("GOENV", str(tmp_path / "env"))
    write_files(tmp_path / "cache" / below, {"example.com/lib@v1.0.0/lib.go": "package lib"})
    repo = project({
        "go.mod": "module shop\nrequire example.com/lib v1.0.0\n",
        "main.go": 'package main\nimport _ "example.com/lib"\n',
    })  # fmt: skip
    assert repo.eat().not_installed == ["example.com/lib"]
    write_files(tmp_path, {"env": f"GOFLAGS=-v\n{name}={tmp_path / 'cache'}\n"})
    assert repo.files("ring") == ["lib.go"]


def test_a_directory_source_in_cargo_s_own_settings(project):
    write_files(Path.home(), {
        ".cargo/config.toml": '[source.mirror]\ndirectory = "crates"\n',
        "crates/lib/Cargo.toml": '[package]\nname = "lib"\nversion = "1.0.0"\n',
        "crates/lib/src/lib.rs": "pub fn help() {}",
    })  # fmt: skip
    repo = project({
        "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nlib = "1"\n',
        "src/lib.rs": "fn run() { lib::help(); }",
    })  # fmt: skip
    repo.eat()
    assert repo.files("ring") == ["src/lib.rs"]


@pytest.mark.parametrize(
    ("place", "text", "folder"),
    [
        ("MAVEN_OPTS", "-Dpassword=hunter2 -Dmaven.repo.local=HOME/m", "m/org/lib/1"),
        (".mvn/maven.config", "-B\n-Dmaven.repo.local=${user.home}/m\n", "m/org/lib/1"),
        (
            "HOME/.m2/settings.xml",
            "<settings><localRepository>${env.HOME}/m</localRepository></settings>",
            "m/org/lib/1",
        ),
        ("GRADLE_OPTS", "-Dgradle.user.home=HOME/g", "g/caches/modules-2/files-2.1/org/lib/1/af"),
    ],
)
def test_maven_s_and_gradle_s_caches(project, monkeypatch, place, text, folder):
    with zipfile.ZipFile(jar := io.BytesIO(), "w") as archive:
        archive.writestr("org/Lib.java", "package org; public class Lib {}")
    write_files(Path.home() / folder, {"lib-1-sources.jar": jar.getvalue()})
    repo = project({"pom.xml": POM, "A.java": "import org.Lib; class A extends Lib {}"})
    if place.isupper():
        monkeypatch.setenv(place, text.replace("HOME", str(Path.home())))
    else:
        repo.write(place.replace("HOME", str(Path.home())), text)
    repo.eat()
    assert repo.files("ring") == ["org/Lib.java"]
    assert "hunter2" not in (repo.root / ".graphy/tenant.json").read_text()
