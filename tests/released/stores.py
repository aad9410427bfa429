"""What users keep: a release writes one file of each format, and later versions read them."""

import json
import os
import shutil
from pathlib import Path

from released import sample

_ARCHIVE = ".claude/recovery/sessions"
_IN_THE_REPO = {
    "observed.parquet": ".graphy/observed.parquet",
    "baseline.txt": "graphy-baseline.txt",
    "snapshot.txt": "modules.txt",
}
_EXPORTED = ("nodes", "adj", "labels", "links", "files", "shards")


def write(scratch, folder):
    """Fills the folder with the files, and with what the release itself reads in each."""
    repo = _ruled(scratch)
    sample.converse(repo)
    sample.run_tests(repo)
    _must(repo, "observe")
    _must(repo, "check", "--update", "--update-baseline")
    note = repo.json("note", "add", "Set by law", "--symbol", "rate", "--tag", "tax")["rows"][0]
    _must(repo, "note", "edit", note["id"], "Set by law:\n§ 12, 税")
    _must(repo, "note", "pattern", "Lick stamps first", "--tag", "python")
    _must(repo, "note", "brief", "--field", "overview", "A shop")
    folder.mkdir()
    _must(repo, "note", "export", folder / "notes.json")
    _must(repo, "estate", "--export", folder / "export")
    shutil.copy(_notes(), folder)
    shutil.copytree(repo.root / _ARCHIVE, folder / "archive")
    for name, place in _IN_THE_REPO.items():
        shutil.copy(repo.root / place, folder / name)
    contents = {name: read(repo, folder) for name, read in READERS.items()}
    text = json.dumps(contents, ensure_ascii=False, sort_keys=True)
    (folder / "contents.json").write_text(f"{text}\n", "utf-8")


def restored(scratch, folder):
    """The sample, as a user of the release left it."""
    repo = _ruled(scratch)
    _notes().parent.mkdir(exist_ok=True)
    shutil.copy(folder / "notes.sqlite", _notes())
    shutil.copytree(folder / "archive", repo.root / _ARCHIVE)
    for name, place in _IN_THE_REPO.items():
        shutil.copy(folder / name, repo.root / place)
    return repo


def _ruled(scratch):
    repo = sample.checkout(scratch)
    repo.write("graphy.toml", sample.RULES)
    repo.eat()
    return repo


def _notes():
    return Path(os.environ["GRAPHY_HOME"], "notes.sqlite")


def _must(repo, *arguments):
    done = repo.run(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _read_archive(repo, folder):
    return repo.json("estate", "FROM exchanges ORDER BY number")["rows"]


def _read_notes(repo, folder):
    versions = json.loads(_must(repo, "note", "export"))["versions"]
    return {"versions": versions, "pinned": repo.json("explain", "rate")["notes"]}


def _read_exported_notes(repo, folder):
    _notes().unlink()
    _must(repo, "note", "import", folder / "notes.json")
    return _read_notes(repo, folder)


def _read_observed(repo, folder):
    links = "SELECT src, dst FROM links WHERE link_type = 'executes' ORDER BY ALL"
    chosen = repo.json("blast", "rate", "--tests")
    return {
        "links": repo.json("estate", links)["rows"],
        "current": chosen["observed"],
        "tiers": [row["tier"] for row in chosen["rows"]],
    }


def _read_baseline(repo, folder):
    checked = repo.json("check")
    new = [row for row in checked["rows"] if row["reason"] == "rule"]
    return {"baselined": checked["baselined"], "outgrown": checked["outgrown"], "new": new}


def _read_snapshot(repo, folder):
    """Against the code that it was made of, and then with one import fewer."""
    differences = []
    for web in (sample.FILES["shop/web.py"], "import absent\n"):
        repo.write("shop/web.py", web)
        repo.eat()
        rows = [row for row in repo.json("check")["rows"] if row["reason"] == "snapshot"]
        differences.append([{"change": row["change"], "chain": row["chain"]} for row in rows])
    return differences


def _read_export(repo, folder):
    source = ("estate", "--from", folder / "export", "--limit", "0")
    return {view: repo.json(*source, f"FROM {view} ORDER BY ALL")["rows"] for view in _EXPORTED}


READERS = {
    "archive": _read_archive,
    "notes": _read_notes,
    "exported notes": _read_exported_notes,
    "observed runs": _read_observed,
    "baseline": _read_baseline,
    "export": _read_export,
    "snapshot": _read_snapshot,  # last, since it edits the code
}
