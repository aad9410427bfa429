"""Fetches the benchmarks' real projects, each once, into a work folder outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
from functools import partial
from pathlib import Path

import debian

HERE = Path(__file__).resolve().parent
COMPILED = tomllib.loads((HERE / "corpora.toml").read_text("utf-8"))
GRAPHY = shutil.which("graphy", path=sysconfig.get_path("scripts")) or "graphy"
PEER = "@colbymchenry/codegraph@1.6.1"
_QUIET_PEER = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


def run(*command, cwd=None, env=None):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=3600,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{(done.stderr or done.stdout)[-2000:]}")
    return done.stdout


def _is_kept(path, only):
    return any(path.is_relative_to(kept) or Path(kept).is_relative_to(path) for kept in only)


def add_work_option(parser):
    default = Path(tempfile.gettempdir(), "graphy-bench")
    parser.add_argument(
        "--work", type=Path, default=default, help=f"where downloads and copies go ({default})"
    )


class Work:
    def __init__(self, folder):
        self.folder = folder.resolve()
        self.cache = self.folder / "graphy-home"
        (self.folder / "home").mkdir(parents=True, exist_ok=True)
        self.env = (
            os.environ
            | _QUIET_PEER
            | {"GRAPHY_HOME": str(self.cache), "HOME": str(self.folder / "home")}
        )

    def _once(self, name, make):
        target = self.folder / name
        if not target.exists():
            print(f"fetching {name}", file=sys.stderr)
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                made = make(Path(scratch))
                if not target.exists():  # another run may share the folder
                    made.rename(target)
        return target

    def _apt_get(self, *arguments, cwd):
        def make(scratch):
            debian.prepare(scratch / "apt")
            run(*debian.apt_get(scratch / "apt"), "update", "--error-on=any")
            return scratch / "apt"

        run(*debian.apt_get(self._once("apt", make)), *arguments, cwd=cwd)

    def _unpack(self, packages, scratch):
        """Debian binary packages, unpacked over one another."""
        (scratch / "root").mkdir()
        if packages:
            self._apt_get("download", *packages, cwd=scratch)
        for package in scratch.glob("*.deb"):
            run("dpkg-deb", "--extract", package, scratch / "root")
        return scratch / "root"

    def source(self, corpus, from_npm=False, package=None):
        """The unpacked release `name-version`: by default, an sdist or an npm tarball."""
        name, version = corpus.rsplit("-", 1)
        entry = COMPILED.get(corpus, {})
        package = package or entry.get("debian")

        def make_crate(scratch):
            crate = self._unpack([entry["crate"]], scratch) / "usr/share/cargo/registry" / corpus
            return (
                crate
                if crate.exists()
                else sys.exit(f"Debian {debian.RELEASE} no longer has {corpus}")
            )

        def make(scratch):
            pattern = "*"
            if package:
                self._apt_get("source", "--only-source", "--tar-only", package, cwd=scratch)
                pattern = f"{package}_{version}[.+]*orig.tar.*z*"
            elif from_npm or entry.get("npm"):
                run("npm", "pack", "--silent", f"{name}@{version}", cwd=scratch)
            else:
                pip = (sys.executable, "-m", "pip")
                run(
                    *pip,
                    "download",
                    "--no-deps",
                    "--no-binary",
                    name,
                    f"{name}=={version}",
                    cwd=scratch,
                )
            archive = min(scratch.glob(pattern), default=None)  # its signature sorts after it
            if not archive:
                sys.exit(f"Debian {debian.RELEASE} no longer has {package} {version}")
            with tarfile.open(archive) as tar:
                tar.extractall(scratch / "out", filter="data")
            tops = list((scratch / "out").iterdir())
            return tops[0] if len(tops) == 1 else scratch / "out"

        return self._once(f"sources/{corpus}", make_crate if "crate" in entry else make)

    def node_modules(self, name, packages):
        def make(scratch):
            run("npm", "install", "--silent", "--ignore-scripts", "--prefix", scratch, *packages)
            return scratch / "node_modules"

        return self._once(f"environments/{name}/node_modules", make)

    def project(self, corpus, name=None):
        """A fresh copy of a corpus of corpora.toml, as the compiler and the tools all see it."""
        root = self.copy(self.source(corpus), name or corpus, COMPILED[corpus].get("only"))
        for folder in COMPILED[corpus].get("without", ()):
            shutil.rmtree(root / folder)
        return root

    def dependencies(self, corpus):
        return self._once(
            f"dependencies/{corpus}", partial(self._unpack, COMPILED[corpus].get("needs"))
        )

    def site_packages(self, name, requirements):
        def make(scratch):
            (scratch / "site").mkdir()
            if requirements:
                run(
                    sys.executable,
                    "-m",
                    "pip",
                    "install",
                    "--no-compile",
                    "--target",
                    scratch / "site",
                    *requirements,
                )
            return scratch / "site"

        return self._once(f"environments/{name}", make)

    def peer(self):
        def make(scratch):
            run("npm", "install", "--silent", "--prefix", scratch / "peer", PEER)
            return scratch / "peer"

        return self._once("peer", make) / "node_modules/.bin/codegraph"

    def copy(self, source, name, only=None, extra=None):
        """A fresh copy, since both tools write into the repo."""
        target = self.folder / "copies" / name
        shutil.rmtree(target, ignore_errors=True)

        def others(folder, names):
            return [
                each
                for each in names
                if only and not _is_kept(Path(folder, each).relative_to(source), only)
            ]

        shutil.copytree(source, target, ignore=others)
        for path, content in (extra or {}).items():
            (target / path).write_text(json.dumps(content))
        return target
