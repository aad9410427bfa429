"""Runs every verb, view and tool on the tenants and on the given checkouts. See README.md here."""

import argparse
import json
import os
import random
import re
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from unittest import mock

HERE = Path(__file__).resolve().parent
sys.path[1:1] = [str(HERE.parent), str(HERE.parent.parent)]

import coverage  # noqa: E402
import questions  # noqa: E402
from corpora import Work, add_work_option  # noqa: E402
from tenants import run as tenants  # noqa: E402
from trial import Trial  # noqa: E402

import agent  # noqa: E402
import support  # noqa: E402
import transcripts  # noqa: E402
from graphy_producers.ids import package_of  # noqa: E402

_INSTALLED = {"node_modules", "site-packages"}
_PACKAGE_CACHES = (".cargo", ".gradle", ".m2", "go")  # in the home folder
_GIT_SETTINGS = "[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n"
_COMMITS_BACK = 20
# The repo's own nodes and those that it uses, with each language, kind and origin taking turns.
_SEEDED = """
    SELECT id, name, kind, origin, repo, file, line, end_line FROM nodes
    WHERE origin = 'own' OR id IN (SELECT dst FROM adj WHERE origin = 'own')
    ORDER BY row_number() OVER (PARTITION BY language, kind, origin ORDER BY md5(id || {seed})),
        md5(id || {seed})
    LIMIT 500"""
_MOST_USED = """
    SELECT id, name, kind, origin, repo, file, line, end_line FROM nodes
    JOIN (SELECT dst AS id, count(*) AS uses FROM adj WHERE origin = 'own' GROUP BY 1) USING (id)
    WHERE origin = 'own' ORDER BY uses DESC, id LIMIT 1"""


class Subject(NamedTuple):
    """What fills the braces of a question."""

    id: str
    word: str  # of its name
    file: str
    line: int
    other: str  # another symbol's id
    base: str  # an older commit


def copied(checkout, folder):
    """Verbs write and the run edits code, so it uses a copy. Installed files are only linked."""

    def copy(source, target):
        if _INSTALLED.isdisjoint(Path(source).relative_to(checkout).parts):
            return shutil.copy2(source, target)
        try:
            return os.link(source, target)
        except OSError:  # another file system
            return shutil.copy2(source, target)

    def left_out(inside, names):
        return [name for name in names if name == ".graphy" or leads_back(Path(inside, name))]

    def leads_back(path):
        """A write through such a link would reach the original. A worktree's `.git` is one too."""
        if not _INSTALLED.isdisjoint(path.relative_to(checkout).parts):
            return False
        if path.is_symlink():
            return path.readlink().is_absolute() or not path.resolve().is_relative_to(checkout)
        return path.name == ".git" and path.is_file()

    target = folder / checkout.name
    shutil.copytree(checkout, target, symlinks=True, ignore=left_out, copy_function=copy)
    return target


def scratch_environment(folder):
    home = folder / "home"
    support.write_files(home, {".gitconfig": _GIT_SETTINGS})
    for name in _PACKAGE_CACHES:
        if (Path.home() / name).is_dir():
            (home / name).symlink_to(Path.home() / name, target_is_directory=True)
    support.make_environment(folder / "active")  # or graphy's own would stand in for a missing one
    personal = ("GIT_", "GRAPHY_", "XDG_", "CONDA_", "CLAUDE_", "CODEX_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(personal)}
    return kept | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "GRAPHY_HOME": str(folder / "graphy-home"),
        "GRAPHY_DEBUG": "1",
        "VIRTUAL_ENV": str(folder / "active"),
    }


def examine(trial, eat_flags, seed, symbols):
    repo = trial.repo
    if not (repo.root / ".git").exists():
        repo.commit()
    if trial.ask("eat", ".", *eat_flags) is None:
        return
    look_for_faults(trial)
    files = trial.rows("estate", "SELECT origin, count(*) AS n FROM files GROUP BY 1")
    trial.counts.update({f"{row['origin']} files": row["n"] for row in files})
    nodes = nodes_of(trial, _MOST_USED) + nodes_of(trial, _SEEDED.format(seed=seed))
    own = [node for node in nodes if node["origin"] == "own"]
    if len({node["file"] for node in own}) < 2:
        trial.fail("graphy eat", "it read under two files, so there is nothing to ask")
        return
    base = repo.git("rev-list", "--first-parent", f"-{_COMMITS_BACK}", "HEAD").split()[-1]
    subjects = [subject(node, own[0], base) for node in nodes[:symbols]]
    first = subject(own[0], own[1], base)

    converse(trial, subjects)
    trial.ask_each(questions.ABOUT_THE_REPO, first._asdict())
    trial.ask_each(questions.ABOUT_A_SYMBOL, first._asdict())
    read_views(trial, subjects[:2])
    trial.call_tools(
        tool_calls(subjects)
    )  # the server takes them all, since it loads the estate once
    upgrade_to_itself(trial)
    add_rules(repo, own)
    trial.ask("eat")
    trial.ask_each(questions.WITH_RULES, first._asdict())
    if record_a_run(trial, first):
        trial.ask_each(questions.WITH_A_RUN, first._asdict())
    edit(repo, own, random.Random(seed))
    trial.ask_each(questions.AFTER_EDITS, first._asdict())
    look_for_faults(trial)
    trial.watch(lambda: repo.write("added_while_watched.py", "def added(): ...\n"))
    trial.ask_each(questions.LAST, first._asdict())


def nodes_of(trial, query):
    """Each with its `file` as verbs name it: in a tenant, that begins with the member."""
    nodes = trial.rows("estate", query)
    for node in nodes:
        if node["repo"] not in (None, trial.repo.root.name):
            node["file"] = f"{node['repo']}/{node['file']}"
    return nodes


def subject(node, other, base):
    word = max(re.findall(r"\w+", node["name"]), key=len, default="main")
    return Subject(node["id"], word, node["file"], node["line"], other["id"], base)


def look_for_faults(trial):
    for fault, query in questions.FAULTS.items():
        if rows := trial.rows("estate", query):
            trial.fail(fault, f"{len(rows)} times, as in {rows[:3]}")


def converse(trial, subjects):
    transcript = trial.repo.root.parent / "transcript.jsonl"
    for each in subjects:
        said = (
            f"What is `{each.word}` for?",
            f"`{each.word}` is subtle: see {each.file}:{each.line}.",
        )
        transcripts.append(transcript, transcripts.exchange("claude", *said))
    trial.ask("hook", "capture", input=transcripts.payload("claude", trial.repo.root, transcript))


def read_views(trial, subjects):
    """Hashing each row makes DuckDB compute every column."""
    quoted = ["'" + each.id.replace("'", "''") + "'" for each in subjects]
    calls = [f"{macro}({id})" for macro in questions.MACROS for id in quoted]
    reads = [f"SELECT max(hash(t)) FROM {source} t" for source in (*questions.VIEWS, *calls)]
    trial.counts["views and macros"] += len(trial.rows("estate", " UNION ALL ".join(reads)))


def tool_calls(subjects):
    asked = [(subjects[0], call) for call in questions.TOOLS_ABOUT_THE_REPO]
    asked += [(each, call) for each in subjects for call in questions.TOOLS_ABOUT_A_SYMBOL]
    for each, (tool, arguments) in asked:
        texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
        yield (
            tool,
            arguments | {name: text.format(**each._asdict()) for name, text in texts.items()},
        )


def upgrade_to_itself(trial):
    """A dependency's own files, given as its other version, must break nothing."""
    shards = trial.rows("estate", "FROM shards WHERE origin = 'ring' ORDER BY corpus LIMIT 1")
    for shard in shards:
        spec = f"{package_of(shard['corpus'])}@{trial.repo.root / shard['root']}"
        trial.ask_each(questions.ABOUT_A_DEPENDENCY, {"spec": spec})
        if trial.repo.run("upgrade", spec).returncode == 0:  # else its package has another name
            asked = questions.TOOLS_ABOUT_A_DEPENDENCY
            trial.call_tools((tool, {"packages": spec}) for tool in asked)


def add_rules(repo, own):
    first, second, *_ = map(json.dumps, dict.fromkeys(node["file"] for node in own))
    with open(repo.root / "graphy.toml", "a", encoding="utf-8") as settings:
        settings.write(questions.RULES.format(first=first, second=second))


def record_a_run(trial, first):
    """Coverage in which one of pytest's tests ran every line. False if the repo has none."""
    tests = trial.rows("blast", first.id, "--tests")
    test = next((row["test"] for row in tests if row["runner"] == "pytest"), None)
    if test is None:
        return False
    query = "FROM nodes WHERE origin = 'own' AND kind = 'module' AND language = 'python'"
    data = coverage.CoverageData(trial.repo.root / ".coverage")
    data.erase()
    data.set_context(f"{test}|run")
    for module in nodes_of(trial, query):
        data.add_lines({str(trial.repo.root / module["file"]): range(1, module["end_line"] + 1)})
    data.write()
    return True


def edit(repo, own, chance):
    """In up to twelve files: removes, renames or halves a definition, or moves the file."""
    by_file = {node["file"]: node for node in own}
    for turn, node in enumerate(chance.sample(list(by_file.values()), min(12, len(by_file)))):
        path = repo.root / node["file"]
        lines, start, end = (
            path.read_bytes().splitlines(keepends=True),
            node["line"] - 1,
            node["end_line"],
        )
        path.unlink()
        match turn % 4:
            case 0:
                del lines[start:end]
            case 1:
                name = node["name"].encode()
                lines[start:end] = [line.replace(name, name + b"2") for line in lines[start:end]]
            case 2:
                del lines[(start + end) // 2 : end]
            case 3:
                path = path.with_name(f"moved_{path.name}")
        path.write_bytes(b"".join(lines))


def run_on(source, arguments):
    """`source` is a tenant's name, or the path of a checkout."""
    with tempfile.TemporaryDirectory(dir=arguments.work, ignore_cleanup_errors=True) as name:
        folder, checkout, eat_flags = Path(name).resolve(), source, ()
        if isinstance(source, str):
            checkout, eat_flags = tenants.prepare(source, folder / "fetched", Work(arguments.work))
        trial = Trial(support.Repo(copied(checkout, folder / "copy")))
        with mock.patch.dict(os.environ, scratch_environment(folder), clear=True):
            examine(trial, eat_flags, arguments.seed, arguments.symbols)
    print(f"{'FAIL' if trial.faults else 'ok  '} {source}: {counted(trial.counts)}")
    for question, seconds in trial.seconds.most_common(3):
        print(f"{seconds:8.0f} s  {question[:100]}", flush=True)
    return trial


def counted(counts):
    return ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path, help="with their dependencies installed")
    parser.add_argument(
        "--tenants", nargs="*", choices=tenants.NAMES, default=tenants.NAMES, help="(all)"
    )
    parser.add_argument("--seed", type=int, default=1, help="chooses the symbols and the edits (1)")
    parser.add_argument("--symbols", type=int, default=10, help="how many in each repo (10)")
    parser.add_argument(
        "--timeout", type=int, default=300, help="the seconds that make a hang (300)"
    )
    add_work_option(parser)
    arguments = parser.parse_args()
    if absent := [str(path) for path in arguments.checkouts if not path.is_dir()]:
        parser.error(f"not a folder: {', '.join(absent)}")
    sources = [*(path.resolve() for path in arguments.checkouts), *arguments.tenants]
    if not sources or arguments.symbols < 1:
        parser.error("there is nothing to run on")
    # A shell's background job ignores interrupts, and `graphy watch` would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    support.TIMEOUT = agent.TIMEOUT = arguments.timeout
    arguments.work.mkdir(parents=True, exist_ok=True)
    trials = [run_on(source, arguments) for source in sources]
    faults = sum(len(trial.faults) for trial in trials)
    counts = sum((trial.counts for trial in trials), Counter())
    print(f"{len(trials)} repos, {counted(counts)}: {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
