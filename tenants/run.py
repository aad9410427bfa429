"""Rebuilds a tenant from pinned versions in a scratch folder, and checks its answers.

See README.md here.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests" / "bench"))

from corpora import Work  # noqa: E402

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
GRAPHY = (sys.executable, "-P", "-m", "graphy")
TIMEOUT = 1800
NAMES = sorted(path.stem for path in HERE.glob("*.toml"))


def run(*command, cwd, env=None):
    streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(list(map(str, command)), cwd=cwd, env=env, timeout=TIMEOUT, **streams)


def must(*command, **options):
    done = run(*command, **options)
    if done.returncode:
        sys.exit(f"{shlex.join(done.args)} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def fetch(tenant, work, downloads):
    """The tenant's source: sdists, a corpus of the benchmark, or else a copy of this checkout."""
    if "members" in tenant:
        for release in tenant["members"]:
            shutil.copytree(
                downloads.source(release.replace("==", "-")),
                work / "tenant" / release.partition("==")[0],
            )
        (work / "tenant/graphy.toml").write_text('repos = ["*"]\n')
        return work / "tenant"
    if "corpus" in tenant:
        return downloads.project(tenant["corpus"])
    if "sdist" in tenant:
        return downloads.source(tenant["sdist"].replace("==", "-"))
    source = work / "source"
    listed = must(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=HERE.parent
    )
    for path in (path for path in listed.split("\0") if (HERE.parent / path).is_file()):
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(HERE.parent / path, source / path)
    return source


def faults(question, root, env=None):
    """How graphy's answer differs from the one that the tenant records."""
    done = run(*GRAPHY, *question["ask"], "--json", "--limit", "0", cwd=root, env=env)
    if done.returncode != question.get("exit", 0):
        yield f"exit code {done.returncode}: {(done.stderr or done.stdout)[:300].strip()}"
        return
    rows = json.loads(done.stdout).get("rows", [])
    found = [row.get("id") or " ".join(map(str, row.values())) for row in rows]
    if found != question.get("exactly", found):
        yield f"the answer is {found[:20]}"
    yield from (f"lacks {row}" for row in question.get("has", ()) if row not in found)
    yield from (f"has {row}" for row in question.get("lacks", ()) if row in found)


def read(name):
    return tomllib.loads((HERE / f"{name}.toml").read_text("utf-8"))


def prepare(name, work, downloads):
    """The tenant's root, and the flags that give `eat` its dependencies."""
    tenant = read(name)
    work.mkdir(exist_ok=True)
    root, site = fetch(tenant, work, downloads), work / "site-packages"
    wheels = ("--no-deps", "--only-binary", ":all:", "--no-compile")
    if requirements := tenant.get("requirements"):
        must(*PIP, "install", *wheels, "--target", site, *requirements, cwd=work)
    return root, ("--site-packages", site) if requirements else ()


def check(name, work):
    print(f"== {name}: fetching into {work}", flush=True)
    root, ring = prepare(name, work, Work(work))
    env = os.environ | {"GRAPHY_HOME": str(work / "graphy-home")}
    print(must(*GRAPHY, "eat", ".", *ring, cwd=root, env=env), flush=True)
    failed = 0
    for question in read(name)["question"]:
        found = list(faults(question, root, env))
        failed += bool(found)
        print(
            f"{'FAIL' if found else 'ok  '} {question['title']}", *found, sep="\n     ", flush=True
        )
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument(
        "--keep", action="store_true", help="keep the scratch folder, to ask questions of your own"
    )
    arguments = parser.parse_args()
    work = Path(tempfile.mkdtemp(prefix=f"graphy-{arguments.name}-"))
    try:
        failed = check(arguments.name, work)
    finally:
        if not arguments.keep:
            shutil.rmtree(work, ignore_errors=True)
    print(f"wrong answers: {failed}" if failed else "GRAPHY_TENANT_OK")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
