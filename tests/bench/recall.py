"""What memory costs: a capture, bloodhound beside ripgrep, and a long history beside none.

python tests/bench/recall.py [CLONE]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median

from corpora import GRAPHY, HERE, Work, add_work_option, run
from measure import cost, seconds, show

from graphy.features.memory.capture import capture

sys.path.append(str(HERE.parent))
from transcripts import append, exchange, payload

RUNS = 7
TERMS = (("savepoint", "rollback"), ("timeout", "cache"), ("model", "field"))  # rarest first


def prose(work):
    """A source of text with natural frequencies: runs of lines from Django's documentation."""
    pages = sorted((work.source("django-5.2.7") / "docs").rglob("*.txt"))
    lines, random = (
        [line for page in pages for line in page.read_text("utf-8").split("\n")],
        Random(0),
    )
    return lambda count: (
        "\n".join(lines[(at := random.randrange(len(lines))) : at + count]).strip() or "ok"
    )


def fresh(work, name):
    shutil.rmtree(root := work.folder / "copies" / name, ignore_errors=True)
    (root / ".git").mkdir(parents=True)
    return root


def medians(*commands):
    return [
        median(column)
        for column in zip(*([each() for each in commands] for _ in range(RUNS)), strict=True)
    ]


def captures(work, say):
    root = fresh(work, "captured")
    transcript, given = root / "t.jsonl", payload("claude", root, root / "t.jsonl").encode()
    while not transcript.exists() or transcript.stat().st_size < 100e6:
        append(
            transcript,
            [record for _ in range(500) for record in exchange("claude", say(5), say(60))],
        )

    def hook():
        append(transcript, exchange("claude", say(5), say(60)))
        # Without a pipe to wait on, a timeout is met by polling, which adds up to 50 ms.
        options = {"input": given, "stderr": subprocess.PIPE, "timeout": 600, "check": True}
        return seconds(lambda: subprocess.run([GRAPHY, "hook", "capture"], **options))

    first = hook()
    more, version = medians(hook, lambda: cost(GRAPHY, "--version", cwd=root, env=work.env).seconds)
    size = sum(path.stat().st_size for path in root.glob(".claude/recovery/sessions/*"))
    row = [
        f"{size / 1e6:.0f} MB",
        f"{first:.1f} s",
        f"{1000 * more:.0f} ms",
        f"{1000 * version:.0f} ms",
        f"{more / version:.1f}",
    ]
    show(
        [
            "archive of a 100 MB transcript",
            "first capture",
            "one more exchange",
            "`graphy --version`",
            "ratio",
        ],
        [row],
    )


def archive_of_conversations(work, say):
    """The root of a repo with a thousand of them."""
    root = fresh(work, "archived")
    for number in range(1000):
        time = f"2026-{1 + number % 12:02}-{1 + number % 28:02}T09:00:00Z"
        append(
            root / "t.jsonl",
            [record for _ in range(25) for record in exchange("claude", say(5), say(48), time)],
        )
        capture(str(root), f"s-{number}", str(root / "t.jsonl"))
        (root / "t.jsonl").unlink()
    return root


def bloodhound(work, say):
    root, rows = archive_of_conversations(work, say), []
    folder = root / ".claude/recovery/sessions"
    for terms in TERMS:
        ours = (GRAPHY, "bloodhound", terms[0], "--with", terms[1])
        theirs = ("rg", "--no-ignore", "-i", "-n", "-F", "-e", terms[0], "-e", terms[1], folder)
        timed = [
            lambda c=c: cost(*c, cwd=root, env=work.env).seconds
            for c in (ours, theirs, (GRAPHY, "--version"))
        ]
        found, (our, their, start) = (
            json.loads(run(*ours, "--json", cwd=root))["total"],
            medians(*timed),
        )
        rows.append(
            [
                " with ".join(terms),
                f"{found:,}",
                *(f"{1000 * each:.0f} ms" for each in (our, their, start)),
                f"{our / (their + start):.1f}",
            ]
        )
    size = sum(path.stat().st_size for path in folder.iterdir())
    show(
        [
            f"1,000 conversations, {size / 1e6:.0f} MB",
            "exchanges",
            "bloodhound",
            "ripgrep",
            "start-up",
            "ratio",
        ],
        rows,
    )


def history(work, clone):
    """The same checkout with its history, and with `history-depth = 0`."""
    roots = [work.folder / "copies" / name for name in ("with-history", "without-history")]
    for root in roots:
        shutil.rmtree(root, ignore_errors=True)
        run("git", "clone", "-q", clone.resolve(), root)
    (roots[1] / "graphy.toml").write_text("history-depth = 0\n")
    symbol = re.search(
        r"graphy blast (\S+)", run(GRAPHY, "eat", "--ring", "none", cwd=roots[1], env=work.env)
    )[1]
    edited = json.loads(run(GRAPHY, "explain", symbol, "--json", cwd=roots[1], env=work.env))[
        "rows"
    ][0]["file"]

    def edit(root):
        with (root / edited).open("a") as file:
            file.write(f"\n\ndef added_{os.urandom(4).hex()}(): ...\n")

    eat = ("eat", "--ring", "none")
    works = {
        "cold eat": (eat, lambda root: shutil.rmtree(root / ".graphy", ignore_errors=True)),
        "eat, nothing changed": (eat, lambda root: None),
        "eat, one function added": (eat, edit),
        "blast": (("blast", symbol), lambda root: None),
        "`history --symbol`, after an edit": (("history", "--symbol", symbol), edit),
    }
    rows = []
    for title, (arguments, before) in works.items():
        timed = [
            lambda r=r, a=arguments, b=before: (
                b(r),
                cost(GRAPHY, *a, cwd=r, env=work.env).seconds,
            )[1]
            for r in roots
        ]
        long, none = medians(*timed)
        rows.append([title, f"{long:.2f} s", f"{none:.2f} s", f"{long / none:.2f}"])
    show(
        [
            f"{int(run('git', 'rev-list', '--count', 'HEAD', cwd=clone)):,} commits",
            "with history",
            "without",
            "ratio",
        ],
        rows,
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "clone", nargs="?", type=Path, help="a Python project's git repo, with thousands of commits"
    )
    add_work_option(parser)
    arguments = parser.parse_args()
    say = prose(work := Work(arguments.work))
    captures(work, say)
    bloodhound(work, say)
    if arguments.clone:
        history(work, arguments.clone)


if __name__ == "__main__":
    main()
