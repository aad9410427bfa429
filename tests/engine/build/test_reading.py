"""However a file was saved, it gives the same graph or is skipped by name. It never stops the build."""

import codecs

import pytest

from graphy_producers.syntax.text import decode

SOURCE = '''\
# café
def prix():
    """Très cher."""
    return "é", taxe()


class Panier:
    def total(self):
        return prix()
def taxe(): ...
'''
SAVED = {
    "bom": SOURCE.encode("utf-8-sig"),
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "bom and crlf": SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last newline": SOURCE.rstrip().encode(),
    "dos end mark": SOURCE.encode() + b"\x1a",
    "cp1252": SOURCE.encode("cp1252"),
    "coding line": SOURCE.replace("café", "-*- coding: mac-roman -*-").encode("mac-roman"),
    "unknown coding": SOURCE.replace("café", "coding: klingon").encode(),
    "coding that is no text encoding": SOURCE.replace("café", "coding: hex").encode(),
    "utf-16": SOURCE.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + SOURCE.encode("utf-16-be"),
    "utf-16 unmarked": SOURCE.encode("utf-16-le"),
    "utf-32": SOURCE.encode("utf-32"),
    "tabs": SOURCE.replace("    ", "\t").encode(),
}
UNREADABLE = {
    "binary": (bytes(range(256)) * 20, "binary"),
    "huge": (b"TABLE = 1\n" * 500_000, "too large"),
    "minified": (b"a=f(1);" * 5000, "minified"),
    "brackets": (b"x = " + b"[" * 16_000 + b"]" * 16_000, "nested"),
    "calls": (b"x = (\n" + b"f(\n" * 16_000 + b")\n" * 16_001, "nested"),
    "blocks": (
        b"".join(b" " * depth + b"if x:\n" for depth in range(2000)) + b" " * 2000 + b"pass\n",
        "nested",
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_way_of_saving_gives_the_same_graph(project, form):
    def graph(repo):
        repo.eat()
        columns = "* EXCLUDE (repo, col)" if form == "tabs" else "* EXCLUDE (repo)"
        edges = repo.select(f"SELECT {columns} FROM adj ORDER BY ALL")
        source = repo.open().explain("prix").rows[0]["source"].split()
        return repo.select("SELECT * EXCLUDE (repo) FROM nodes ORDER BY id"), edges, source

    assert graph(project({"app.py": SAVED[form]})) == graph(project({"app.py": SOURCE}, "clean"))


@pytest.mark.parametrize(
    "doc",
    [
        "é",
        "🙂",
        "a+AGE-b +ZeVnLIqe-",  # as UTF-7 has
        "~{<:Ky2;S{#,~}",  # as HZ has
        "\x1b$B$3$s\x1b(B",  # as ISO-2022 has
        "<meta charset='koi8-r'> é",
    ],
)
@pytest.mark.parametrize("padding", [0, 1_100_000])
def test_valid_utf_8_is_never_taken_for_anything_else(doc, padding):
    text = f'{"#" * padding}\ndef f(): "{doc}"\n'
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "declared", "name"),
    [
        ("cp1252", "", "größe"),
        ("latin-1", "latin-1", "año"),
        ("iso8859-15", "iso-8859-15", "cœur"),
        ("koi8-r", "koi8-r", "цена"),
        ("cp1251", "cp1251", "цена"),
        ("cp1252", "", "è"),
        ("iso8859-2", "iso-8859-2", "žluť"),
        ("cp437", "cp437", "größe"),
        ("shift_jis", "shift_jis", "価格"),
        ("gbk", "gbk", "价格"),
    ],
)
def test_names_in_a_code_page_are_read(project, encoding, declared, name):
    heading = f"# coding: {declared}\n" if declared else ""
    repo = project({"app.py": f"{heading}def {name}(): ...\n{name}()\n".encode(encoding)})
    assert repo.eat().rows == []
    assert repo.column("SELECT dst_repr FROM adj WHERE edge_type = 'calls'") == [name]


def test_a_name_in_a_utf_16_settings_file_is_not_dead(project):
    repo = project(
        {
            "app.py": "def _nightly(): ...\ndef _forgotten(): ...\n",
            "jobs.yaml": "run: app._nightly\n".encode("utf-16"),
        }
    )
    repo.commit()
    repo.eat()
    assert repo.column("SELECT id FROM dead_code") == ["app://func/app._forgotten"]


def test_places_count_characters_and_only_real_line_ends(project):
    repo = project(
        {"app.py": "# → 数据 \u2028 \x0c 🙂\ndef größe(): ...\ntext = '→🙂'; größe()\n".encode()}
    )
    repo.eat()
    assert repo.select("SELECT name, line, end_line FROM nodes WHERE kind = 'func'") == [
        ("größe", 2, 2)
    ]
    assert repo.select("SELECT dst_repr, line, col FROM adj WHERE edge_type = 'calls'") == [
        ("größe", 3, 14)
    ]
    assert repo.open().explain("größe").rows[0]["source"] == "def größe(): ..."


@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_file_past_a_limit_is_skipped_by_name(project, kind):
    content, reason = UNREADABLE[kind]
    repo = project({"bad.py": content, "app.py": "from bad import thing\ndef main(): thing()\n"})
    (row,) = repo.eat().rows
    assert (row["file"], row["status"]) == ("bad.py", "skipped")
    assert reason in row["problem"]
    assert repo.select("SELECT file, status FROM files ORDER BY 1") == [
        ("app.py", "ok"),
        ("bad.py", "skipped"),
    ]
    assert repo.column("SELECT reason FROM labels WHERE edge_type = 'calls'") == ["unreadable"]


@pytest.mark.parametrize(
    "text",
    [
        "x = (\n" + "work() +\n" * 900 + "1)",
        "x = (work()\n" + ".more()\n" * 450 + ")",
        "if work(): pass\n" + "elif work(): pass\n" * 3000,
        "x = " + "[" * 190 + "work()" + "]" * 190,
        "v0 = work\n" + "".join(f"v{n + 1} = v{n}\n" for n in range(3000)) + "v3000()",
        f"BLOB = '{'A' * 200_000}'\nwork()",
    ],
    ids=["sum", "chain", "elif", "brackets", "aliases", "long constant"],
)
def test_long_and_deep_code_below_the_limits_is_read(project, text):
    repo = project({"app.py": f"def work(): ...\n{text}\n"})
    assert repo.eat().rows == []
    assert repo.column("SELECT DISTINCT dst FROM adj WHERE edge_type = 'calls'") == [
        "app://func/app.work"
    ]


@pytest.mark.parametrize(
    "broken",
    [
        "x = call(1,",
        "def half(a,",
        "text = 'open",
        "if x",
        "class A",
        "for x in y",
        "x = y.",
        "x =",
        "import",
        "x = = 1",
        "<<<<<<< HEAD",
    ],
)
def test_a_syntax_error_costs_neither_what_is_before_it_nor_what_is_after(project, broken):
    repo = project({"app.py": f"def before(): ...\n{broken}\ndef after():\n    before()\n"})
    (row,) = repo.eat().rows
    assert row["status"] == "partial"
    assert row["problem"] in ("syntax error at line 2", "syntax error at line 3")
    assert ("app.after", "before", 4) in repo.select("SELECT src_repr, dst_repr, line FROM adj")


@pytest.mark.parametrize(
    "statement",
    [
        "return 1, *(work() or ())",
        "x = *[work()], 1",
        "for x in 1, *'ab', *{work()}: pass",
        "x = (1 +\n  work())",
        "lazy import os; work()",
        "def first[T = int](x=work()): ...",
    ],
)
def test_valid_code_that_the_grammar_lacks_is_read_in_full(project, statement):
    text = f"def work(): ...\ndef main():\n    {statement}\n"
    repo = project({"app.py": text})
    assert repo.eat().rows == []
    ((line, col),) = repo.select("SELECT line, col FROM adj WHERE edge_type = 'calls'")
    assert text.split("\n")[line - 1][col - 1 :].startswith("work()")


def test_the_summary_names_what_was_skipped_and_why(project):
    output = project({"blob.py": b"\0\1\2" * 99, "half.py": "def f(:\n"}).run("eat").stdout
    assert "Skipped: blob.py (binary" in output
    assert "Read in part: half.py (syntax error at line 1)" in output


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[project]\nname = "shop\n'),
        ("pyproject.toml", "[project]\nname = [\n"),
        ("graphy.toml", "\nring = none\n"),
        ("setup.cfg", "\nname = shop\n"),
        ("sub/pytest.ini", "\npythonpath = .\n"),
    ],
)
def test_settings_that_cannot_be_parsed_are_named_once_with_their_line(project, name, text):
    repo = project({name: text, "app.py": ""})
    (problem,) = repo.eat().problems
    assert problem.startswith(name)
    assert "line 2" in problem.replace(":", "")
    assert repo.files() == ["app.py"]


@pytest.mark.parametrize(
    "text",
    [
        "project = 1\ntool = []",
        "[project]\nname = 5\ndependencies = 'x'\noptional-dependencies = [1]",
        "[tool.poetry]\npackages = [1, {from = 2}]\n[tool.poetry.dependencies]\nx = [1]\ny = ''",
        "[tool.setuptools.packages.find]\nwhere = ['../..', '/', 7]",
        "x = " + "[" * 5000,
    ],
    ids=range(5),
)
def test_settings_of_the_wrong_shape_do_not_stop_the_build(project, text):
    repo = project({"pyproject.toml": text, "app.py": ""})
    repo.eat()
    assert repo.column("SELECT id FROM nodes") == ["app://module/app"]
