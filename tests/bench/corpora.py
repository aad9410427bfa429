"""Fetches the real projects that the benchmarks run on, each once, into a work folder outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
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
        text=True,
        timeout=3600,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def add_work_option(parser):
    default = Path(tempfile.gettempdir(), "graphy-bench")
    parser.add_argument("--work", type=Path, default=default, help=f"where downloads and copies go ({default})")


class Work:
    def __init__(self, folder):
        self.folder = folder.resolve()
        self.cache = self.folder / "graphy-home"
        (self.folder / "home").mkdir(parents=True, exist_ok=True)
        self.env = os.environ | _QUIET_PEER | {"GRAPHY_HOME": str(self.cache), "HOME": str(self.folder / "home")}

    def _once(self, name, make):
        target = self.folder / name
        if not target.exists():
            print(f"fetching {name}", file=sys.stderr)
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                make(Path(scratch)).rename(target)
        return target

    def source(self, corpus, from_npm=False):
        """The unpacked sdist or npm tarball of `name-version`."""
        name, version = corpus.rsplit("-", 1)

        def make(scratch):
            if from_npm:
                run("npm", "pack", "--silent", f"{name}@{version}", cwd=scratch)
            else:
                run(
                    sys.executable,
                    "-m",
                    "pip",
                    "download",
                    "--no-deps",
                    "--no-binary",
                    name,
                    f"{name}=={version}",
                    cwd=scratch,
                )
            (archive,) = scratch.iterdir()
            with tarfile.open(archive) as tar:
                tar.extractall(scratch / "out", filter="data")
            (top,) = (scratch / "out").iterdir()
            return top

        return self._once(f"sources/{corpus}", make)

    def site_packages(self, name, requirements):
        def make(scratch):
            (scratch / "site").mkdir()
            if requirements:
                run(sys.executable, "-m", "pip", "install", "--no-compile", "--target", scratch / "site", *requirements)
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
            return [each for each in names if each not in only] if only and Path(folder) == source else []

        shutil.copytree(source, target, ignore=others)
        for path, content in (extra or {}).items():
            (target / path).write_text(json.dumps(content))
        return target
