"""A scratch repo, and the ways in which a user reaches it: the command and the Python API."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
import threading
import time
from pathlib import Path
from unittest import mock

import graphy
import launcher

CHECKOUT = Path(__file__).parent.parent
GRAPHY = shutil.which("graphy", path=sysconfig.get_path("scripts")) or "graphy"
TIMEOUT = 300
PYTEST = (
    "pytest",
    "-pno:cacheprovider",
    "--disable-plugin-autoload",
)  # for a scratch repo's own tests
_ENTRY_POINT = "from graphy.cli.main import main; main()"
_forks = threading.Semaphore(2)  # each that runs at once needs a launcher, which is slow to start


def execute(*command, cwd, **options):
    """Runs a program to its end. Its output is decoded as UTF-8 unless `encoding=None` is given."""
    defaults = {"encoding": "utf-8"} | ({} if "input" in options else {"stdin": subprocess.DEVNULL})
    return subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, timeout=TIMEOUT, **defaults | options
    )


def run_script(script, *arguments, cwd, **options):
    """As `execute` of `python -P -c SCRIPT`, but in a fork where it can be: see `launcher.py`."""
    if (
        not launcher.CAN_FORK
        or options.keys() - {"input", "encoding"}
        or not _forks.acquire(blocking=False)
    ):
        command = [GRAPHY] if script == _ENTRY_POINT else [sys.executable, "-P", "-c", script]
        return execute(*command, *arguments, cwd=cwd, **options)
    encoding, given = options.get("encoding", "utf-8"), options.get("input") or b""
    given = given.encode(encoding) if isinstance(given, str) else given
    try:
        code, *streams = launcher.run(script, list(map(str, arguments)), cwd, given, TIMEOUT)
    finally:
        _forks.release()
    decoded = [
        io.TextIOWrapper(io.BytesIO(data), encoding).read() if encoding else data
        for data in streams
    ]
    return subprocess.CompletedProcess(arguments, code, *decoded)


def write_files(root, files):
    """Text is dedented and written as UTF-8; bytes are written as they are."""
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )


def make_environment(prefix, files=None):
    """The folders of a venv, with these files installed. Returns its site-packages."""
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    site_packages = Path(prefix, "lib", version, "site-packages")
    site_packages.mkdir(parents=True, exist_ok=True)
    write_files(prefix, {"pyvenv.cfg": "include-system-site-packages = false\n"})
    write_files(site_packages, files or {})
    return site_packages


def wait_until(condition):
    """Returns what the condition gave."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def tables(estate, **queries):
    """Each query's rows, sorted. They are asked as one, since opening DuckDB costs the most."""
    lists = (
        f"(SELECT list(t ORDER BY t) FROM ({query}) t) AS {name}" for name, query in queries.items()
    )
    (found,) = estate.sql(f"SELECT {', '.join(lists)}").rows
    return {name: rows or [] for name, rows in found.items()}


def ids(result):
    return [row["id"] for row in result.rows]


def names(result):
    return [row["dotted"] for row in result.rows]


class Repo:
    def __init__(self, root, files=None):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        write_files(self.root, files or {})

    def write(self, path, content):
        write_files(self.root, {path: content})

    def remove(self, path):
        (self.root / path).unlink()

    def eat(self, **options):
        return graphy.eat(self.root, **options)

    def open(self, **options):
        return graphy.open(self.root, **options)

    def run(self, *arguments, cwd="", **options):
        """The finished `graphy` command, with `returncode`, `stdout` and `stderr`.

        With `env`, it starts afresh.
        """
        return run_script(_ENTRY_POINT, *arguments, cwd=self.root / cwd, **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def git(self, *arguments, cwd=""):
        done = execute("git", *arguments, cwd=self.root / cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self, cwd=""):
        """Commits everything, making the folder a git repo if it is not one."""
        for arguments in (
            ("init", "-q"),
            ("add", "-A"),
            ("commit", "-q", "--allow-empty", "-m", "Save"),
        ):
            self.git(*arguments, cwd=cwd)

    def select(self, query):
        """The query's rows, as tuples."""
        return [tuple(row.values()) for row in self.open().sql(query).rows]

    def column(self, query):
        return [value for (value,) in self.select(query)]

    def files(self, origin="own"):
        return self.column(f"SELECT file FROM files WHERE origin = '{origin}' ORDER BY 1")

    def rows(self):
        """Every row that the code gives, by view, as the estate stands: this never updates it."""
        views = ("nodes", "adj", "labels", "files", "shards")
        return tables(self.open(on_stale="warn"), **{view: f"FROM {view}" for view in views})

    def rows_from_scratch(self, **options):
        """The rows of a cold build of a copy, in another place, with the remembered options."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Repo(Path(folder, self.root.name))
            built = shutil.ignore_patterns(".graphy")
            shutil.copytree(self.root, copy.root, symlinks=True, ignore=built, dirs_exist_ok=True)
            if (tenant := self.root / ".graphy/tenant.json").exists():
                copy.write(".graphy/tenant.json", tenant.read_bytes())
            with mock.patch.dict(os.environ, GRAPHY_CACHE_MB="0"):  # so that nothing is reused
                copy.eat(**options)
            return copy.rows()
