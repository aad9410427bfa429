"""A suffix in another case is read where the toolchain reads it, and counted elsewhere."""

from support import names


def test_sql_and_csharp_are_read_in_any_case_and_the_others_are_counted(project):
    repo = project({
        "SCHEMA.SQL": "CREATE TABLE orders (id int);\nCREATE VIEW recent AS SELECT id FROM orders;\n",
        "Shop/Shop.CSPROJ": "<Project/>",
        "Shop/A.CS": "class A { public static void Run() {} }",
        "Shop/B.Cs": "class B { void Go() { A.Run(); } }",
        **dict.fromkeys(("A.PY", "b.Py", "A.GO", "plot.R", "solve.F90"), ""),
    })  # fmt: skip
    repo.commit()
    result = repo.eat()
    assert result.files == {"csharp": 2, "sql": 1}
    assert result.unread == {".PY (not .py)": 2, ".GO (not .go)": 1, "R": 1, "Fortran": 1}
    estate = repo.open()
    assert "recent" in names(estate.blast("orders"))
    assert [row["corpus"] for row in estate.blast("A.Run").rows] == ["nuget+Shop"]
    assert estate.history(symbol="A.Run").total == 1
    repo.write("Shop/A.CS", "class A {}")
    assert [row["file"] for row in estate.blast(diff="HEAD").broken] == ["Shop/B.Cs"]
