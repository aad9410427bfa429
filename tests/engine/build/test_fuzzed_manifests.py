"""No project file, however damaged, stops a build or hides a source file.

One repo holds many damaged copies of a project, so one eat tries them all. `FUZZ_SEEDS=50` goes on longer.
"""

import json
import os
import random
import re

import pytest

from manifest_samples import PROJECTS

COPIES = 25
SECONDS = 60  # for a pattern that backtracks; the copies need about one
WORDS = [
    *(
        "",
        " ",
        ".",
        "..",
        "/",
        "//",
        "../../..",
        "C:\\",
        "~/",
        "\0",
        "\n",
        "é",
        "*",
        "?",
        "[",
        "!",
        "#",
        "=",
        ":",
    ),
    *(
        "${",
        "${v}",
        "${configDir}",
        "$(V)",
        "=>",
        "(",
        ")",
        '"',
        "'",
        "\\",
        "&#0;",
        "<",
        "@",
        "a.b",
        "a/b",
        "-1",
        "\\ud800",
    ),
    *(
        "9" * 5000,
        "^" + "9" * 5000,
        "a" * 5000,
        "a/" * 1500,
        "a." * 1500,
        "**/" * 40 + "x",
        "*a" * 40,
    ),
    *(
        " " * 30_000,
        "\n" * 30_000,
        "[" * 3000,
        "/*" * 10_000,
        '\\"' * 10_000,
        "<a>" * 3000,
        "-" * 3000 + "1",
    ),
]
VALUES = [None, True, 0, 1.5, [], {}, [[]], [1, None], [{}], {"": ""}, {"a": {"b": []}}]


def with_a_wrong_value(data, chance):
    if not isinstance(data, dict | list) or not data or chance.random() < 0.15:
        return chance.choice(chance.choice([WORDS, VALUES]))
    changed = data.copy()
    key = chance.choice(list(data)) if isinstance(data, dict) else chance.randrange(len(data))
    if isinstance(data, dict) and chance.random() < 0.1:
        changed[chance.choice(WORDS)] = data[key]
    else:
        changed[key] = with_a_wrong_value(data[key], chance)
    return changed


def with_wrong_text(text, chance):
    start, end = chance.choice([match.span() for match in re.finditer(r"[\w./-]+|\W|$", text)])
    word = chance.choice(WORDS)
    before, after = text[:start], text[end:]
    return chance.choice(
        [
            before,
            before + after,
            before + word + after,
            before + word + after,
            text[:end] + word + after,
        ]
    )


def as_toml(value):
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{json.dumps(key)} = {as_toml(each)}" for key, each in value.items())
            + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return "1979-05-27" if value is None else json.dumps(value)


def written(name, content):
    if isinstance(content, str):
        return content
    if name.endswith(".json") or not isinstance(content, dict):
        return json.dumps(content)
    return "".join(f"{json.dumps(key)} = {as_toml(each)}\n" for key, each in content.items())


def damaged(name, content, chance):
    if not isinstance(content, str) and chance.random() < 0.8:
        return written(name, with_a_wrong_value(content, chance))
    return with_wrong_text(written(name, content), chance)


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", "1"))))
@pytest.mark.parametrize("language", PROJECTS)
def test_damaged_project_files(project, language, seed):
    manifests, sources = PROJECTS[language]
    chance, repo = random.Random(f"{language} {seed}"), project()
    for copy in range(COPIES):
        files = {name: damaged(name, content, chance) for name, content in manifests.items()}
        for name, text in (files | sources).items():
            repo.write(f"p{copy}/{name}", text.encode())
    result = repo.eat(jobs=1)
    assert result.seconds < SECONDS
    assert [
        row
        for row in result.rows
        if row["status"] == "skipped" and not row["file"].endswith("setup.py")
    ] == []
    assert {file.partition("/")[0] for file in repo.files()} == {
        f"p{copy}" for copy in range(COPIES)
    }
    repo.open().health("dependency_gaps", "dead_code")


@pytest.mark.parametrize(
    "files",
    [
        {"setup.cfg": "[options]\nzip_safe\n  yes\n", "a.py": ""},
        {"package.json": '{"name": "\\ud800", "version": "\\ud800"}', "a.ts": ""},
        {"go.mod": "module a\nreplace b.c/d => ./\0\n", "a.go": 'package a\nimport _ "b.c/d"\n'},
        {
            ".venv/Lib/site-packages/__editable___a.py": "MAPPING = {1: 2, 'b': 'gone'}",
            "a.py": "import b",
        },
    ],
    ids=[
        "an indented line without a value",
        "half a character",
        "NUL in a path",
        "a finder's table",
    ],
)
def test_damage_that_chance_seldom_does(project, files):
    result = project(files).eat()
    assert (sum(result.files.values()), result.rows) == (1, [])
