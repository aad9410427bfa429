"""Modules that are found by a setting, a pattern or `sys.path`, as those come and go."""

IMPORTED = """
    SELECT DISTINCT n.file FROM adj a JOIN nodes n ON n.id = a.dst
    WHERE a.edge_type = 'imports' ORDER BY ALL"""


def imported(repo):
    repo.eat(ring="none")
    assert repo.rows() == repo.rows_from_scratch(ring="none")
    return repo.column(IMPORTED)


def test_an_edit_of_an_alias_moves_its_imports(project):
    config = 'export default {{ resolve: {{ alias: {{ "@": "/{}" }} }} }};'
    files = {"app.js": 'import "@/cart";', "old/cart.js": "", "new/cart.js": ""}
    repo = project({"vite.config.js": config.format("old"), **files})
    assert imported(repo) == ["old/cart.js"]
    repo.write("vite.config.js", config.format("new"))
    assert imported(repo) == ["new/cart.js"]


def test_a_pattern_follows_the_files_and_takes_no_others(project):
    others = ("parts/a.draft.js", "parts/deep/b.js", "flat/c.ts", "flat/deep/d.js", "e.js")
    source = """
        import.meta.glob(["./parts/*.js", "!**/*.draft.js"]);
        require.context("./flat", false, /\\.js$/);
        new URL("./e.js", location.href);
        new URL("./absent.js", import.meta.url);
    """
    repo = project({"app.js": source, "parts/a.js": "", **dict.fromkeys(others, "")})
    assert imported(repo) == ["parts/a.js"]
    assert repo.select("SELECT text FROM labels WHERE edge_type = 'imports'") == []
    repo.write("flat/f.js", "")
    repo.remove("parts/a.js")
    assert imported(repo) == ["flat/f.js"]


def test_an_edit_of_the_search_path_moves_its_imports(project):
    conftest = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/../{}')\n"
    files = {"tests/test_a.py": "import cart\n", "old/cart.py": "", "new/cart.py": ""}
    repo = project({"tests/conftest.py": conftest.format("old"), **files})
    assert imported(repo) == ["old/cart.py"]
    repo.write("tests/conftest.py", conftest.format("new"))
    assert imported(repo) == ["new/cart.py"]


def test_a_script_is_read_for_as_long_as_its_first_line_says_so(project):
    repo = project({"cart.py": "", "run": "#!/bin/sh\nimport cart\n"})
    assert imported(repo) == []
    repo.write("run", "#!/usr/bin/python3\nimport cart\n")
    assert imported(repo) == ["cart.py"]
    repo.write("run", "#!/bin/sh\nimport cart\n")
    assert imported(repo) == []


def test_a_diff_places_the_changes_of_a_script(project):
    script = "#!/usr/bin/env python3\ndef kept():\n    return {}\n"
    repo = project({"bin/run": script.format(1) + "def gone(): ...\n"})
    repo.commit()
    repo.write("bin/run", script.format(2))
    repo.eat()
    changes = repo.json("blast", "--diff")["changes"]
    assert {row["id"].rpartition(".")[2] for row in changes} == {"kept", "gone"}
    assert repo.json("explain", "bin/run:3")["rows"][0]["name"] == "kept"
