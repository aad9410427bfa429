import io
import zipfile
from pathlib import Path

import pytest

import graphy
from support import ids, names

MAIN, TEST = "src/main/java/shop", "src/test/java/shop"
POM = """<project xmlns="http://maven.apache.org/POM/4.0.0"><groupId>co</groupId><artifactId>{}</artifactId>
<version>1</version><properties><lib.version>2.0</lib.version></properties><dependencies>{}</dependencies></project>"""
NEEDS = (
    "<dependency><groupId>org.lib</groupId><artifactId>{}</artifactId><version>{}</version>"
    "</dependency>"
)
TAX = """package shop;
public class Tax {
  public Tax() {}
  /** The rate for an amount. */
  public int rate(int amount) { return 1; }
  public int rate(java.util.Map<String, int[]> table, String... keys) { return 2; }
  private int forgotten() { return 3; }
}
"""
SHOP = {
    "pom.xml": POM.format("shop", ""),
    f"{MAIN}/Tax.java": TAX,
    f"{MAIN}/Cart.java": (
        "package shop;\npublic class Cart {\n  int total() { return new Tax().rate(1); }\n}\n"
    ),
    f"{MAIN}/Mail.java": "package shop;\npublic class Mail { void send() {} }\n",
    f"{TEST}/CartTest.java": """package shop;
        import org.junit.jupiter.api.*;
        abstract class Shared { @Test void inherited() { new Cart().total(); } }
        class CartTest extends Shared {
          @Test void mails() { new Mail().send(); }
          @Nested class Full {
            @BeforeEach void fill() { new Cart().total(); }
            @Test void isFull() {}
          }
        }""",
}


def jar(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_an_overload_is_named_by_its_parameters_and_is_never_guessed(project):
    repo = project(SHOP)
    repo.eat()
    estate = repo.open()
    by_amount, by_table = ids(estate.hunt("rate"))
    assert by_amount == "maven+shop://method/shop.Tax.rate(int)"
    assert by_table == "maven+shop://method/shop.Tax.rate(java~util~Map<String,int[]>,String[])"
    for spelled in ("Tax.rate(int)", "shop.Tax#rate(int)", f"{MAIN}/Tax.java:5"):
        assert ids(estate.explain(spelled)) == [by_amount]
    assert ids(estate.explain("rate(java.util.Map<String, int[]>, String...)")) == [by_table]
    assert ids(estate.explain("rate(java.util.Map, String[])")) == [by_table]
    assert "\n1  Cart.total(" in repo.run("blast", "Tax.rate(int)").stdout
    assert ids(estate.explain("Tax")) == ["maven+shop://class/shop.Tax"]
    with pytest.raises(graphy.AmbiguousSymbol):
        estate.blast("Tax.rate")
    assert repo.select(f"SELECT signature, doc FROM nodes WHERE id = '{by_amount}'") == [
        ("public int rate(int amount)", "The rate for an amount.")
    ]
    assert ids(estate.health("dead_code")) == ["maven+shop://method/shop.Tax.forgotten()"]


def test_what_is_inferred_from_a_context_is_sure_however_deep_it_lies(project):
    nested = "of(" * 40 + "unread.Thing.make()" + ")" * 40
    repo = project({"A.java": f"""import static java.util.stream.Collectors.toList;
        class A {{
            static <T> java.util.List<T> of(T one) {{ return null; }}
            static <T> java.util.List<T> of(Iterable<T> some) {{ return null; }}
            static <T> T of(T[] all) {{ return null; }}
            void run(java.util.List<A> all) {{ all.stream().collect(toList()).get(0).run(null);
                {nested}; }}
        }}"""})  # fmt: skip
    repo.eat()
    assert repo.column(
        "SELECT certainty FROM adj WHERE edge_type = 'calls' AND dst LIKE '%.run(%'"
    ) == ["sure"]


def test_tests_are_chosen_and_named_as_junit_runs_them(project):
    repo = project(SHOP)
    repo.eat()
    chosen = repo.open().tests("Tax.rate(int)")
    assert chosen.suite == 3
    assert sorted(row["test"] for row in chosen.rows) == [
        "shop.CartTest#inherited",
        "shop.CartTest$Full#isFull",
    ]
    printed = repo.run("blast", "Mail.send", "--format", "args").stdout.split()
    assert printed[0] == "-Dtest=shop.CartTest#mails"


def test_a_diff_follows_a_signature_and_finds_what_it_broke(project):
    repo = project(SHOP)
    repo.commit()
    repo.eat()
    repo.write(
        f"{MAIN}/Tax.java",
        TAX.replace("int amount", "int amount, int year").replace("The rate", "A rate"),
    )
    repo.remove(f"{MAIN}/Mail.java")
    result = repo.open().blast(diff="HEAD")
    changes = {row["dotted"]: row["change"] for row in result.changes}
    assert changes["shop.Tax.rate(int,int)"] == "re-signed"
    assert changes["shop.Mail"] == changes["shop.Mail~java"] == "removed"
    assert {row["name"] for row in result.broken} == {"rate", "Mail"}
    assert not result.unbounded


def test_rules_see_uses_that_no_import_spells(project):
    repo = project(
        {
            "graphy.toml": (
                'rules = [{name = "a", layers = ["app.web", "app.core"]}, {name = "b", '
                'acyclic = "app"}]'
            ),
            "app/web/Page.java": (
                "package app.web;\nimport app.core.*;\n"
                "public class Page { Store store; Menu menu; }"
            ),
            "app/web/Menu.java": "package app.web;\nclass Menu { Page page; }",
            "app/core/Store.java": "package app.core;\npublic class Store { app.web.Page page; }",
        }
    )
    repo.eat()
    estate = repo.open()
    assert [row["file"] for row in estate.check().rows] == ["app/core/Store.java"] * 2
    assert "app.web.Page.store" in names(estate.blast("app.core"))


@pytest.mark.parametrize("tool", ["maven", "gradle"])
def test_the_ring_is_read_from_source_jars(project, tool):
    sources = {
        ("client", "2.0"): {
            "org/lib/Client.java": (
                "package org.lib; public class Client { public org.wire.Reply send() {} }"
            ),
            "org/lib/unused/Extra.java": "package org.lib.unused; class Extra {}",
        },
        ("client", "3.0"): {"org/lib/Client.java": "package org.lib; public class Client {}"},
        ("wire", "1.0"): {
            "org/wire/Reply.java": "package org.wire;\npublic class Reply { public void read() {} }"
        },
    }
    for (name, version), files in sources.items():
        cache = (
            ".m2/repository/org/lib/{}/{}"
            if tool == "maven"
            else ".gradle/caches/modules-2/files-2.1/org.lib/{}/{}/af"
        )
        folder = Path.home() / cache.format(name, version)
        folder.mkdir(parents=True)
        (folder / f"{name}-{version}-sources.jar").write_bytes(jar(files))
        (folder / f"{name}-{version}.pom").write_text(POM.format(name, NEEDS.format("wire", "1.0")))
    builds = {
        "maven": {"pom.xml": POM.format("shop", NEEDS.format("client", "${lib.version}"))},
        "gradle": {
            "build.gradle": 'implementation "org.lib:client:$lib"',
            "gradle.properties": "lib=2.0",
        },
    }
    code = (
        "import org.lib.Client; import org.gone.X; "
        "class A { void run(Client c) { c.send().read(); } }"
    )
    repo = project({"A.java": code, **builds[tool]})
    assert repo.eat().not_installed == ["org.gone"]
    assert repo.files("ring") == ["org/lib/Client.java", "org/wire/Reply.java"]
    assert "A.run(Client)" in names(repo.open().blast("Reply.read"))
    assert "public void read()" in repo.open().explain("Reply.read").rows[0]["source"]
    (folder / "wire-1.0-sources.jar").write_bytes(b"not a jar")
    assert repo.files("ring") == ["org/lib/Client.java"]


def test_updates_equal_cold_builds(project):
    repo = project(SHOP)
    repo.eat()
    repo.write(f"{MAIN}/Tax.java", TAX.replace("return 1", "return 7"))
    assert repo.eat().rebound == {f"{MAIN}/Tax.java"}
    edits = [
        (f"{MAIN}/Tax.java", TAX.replace("int amount", "long amount")),
        (f"{TEST}/Tax.java", "package shop; class Tax { int rate(int copied) {} }"),
        (f"{MAIN}/Mail.java", "package post; public class Mail { void send() { if ("),
    ]
    for path, text in edits:
        repo.write(path, text)
        repo.eat()
        rows = repo.rows()
        assert rows == repo.rows_from_scratch()
        assert len({node["id"] for node in rows["nodes"]}) == len(rows["nodes"])
    assert repo.column("SELECT file FROM files WHERE status <> 'ok'") == [f"{MAIN}/Mail.java"]


def test_implicit_classes_of_one_name_have_ids_of_their_own(project):
    repo = project(
        {
            f"{folder}/Main.java": "void main() { greet(); }\nvoid greet() {}\n"
            for folder in ("a", "b")
        }
    )
    repo.eat()
    assert len(set(repo.column("SELECT id FROM nodes WHERE name = 'greet'"))) == 2
