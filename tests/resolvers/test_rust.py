import pytest

from graphy_resolvers.languages.rust.versions import satisfies
from support import write_files

SHOP = '[package]\nname = "my-shop"\nversion = "1.0.0"\n'
CALLS = (
    "SELECT dst FROM adj WHERE edge_type = 'calls' AND origin = 'own' AND NOT implicit "
    "ORDER BY file, line, col"
)
LABELS = (
    "SELECT name, literal, reason FROM labels WHERE edge_type = 'calls' AND origin = 'own' "
    "ORDER BY line, col"
)
FAULTS = """
    SELECT id FROM nodes GROUP BY id HAVING count(*) > 1
    UNION ALL SELECT unnest([src, dst]) FROM adj
    WHERE src NOT IN (FROM nodes SELECT id) OR dst NOT IN (FROM nodes SELECT id)
"""


def test_ids_signatures_docs_and_tests(project):
    repo = project({
        "Cargo.toml": SHOP,
        "src/lib.rs": (
            "//! A shop.\npub mod cart;\n#[cfg(test)] mod checks;\nfn cart() { fn total() {} }"
        ),
        "src/cart.rs": """
            /// Holds items.
            #[derive(Debug)]
            pub struct Cart { items: u8, fmt: u8 }
            impl Cart { pub fn fmt(&self) {} }
            impl Display for Cart { fn fmt(&self) {} }
            impl From<u8> for Cart { fn from(n: u8) -> Self {} }
            impl From<&str> for Cart { fn from(s: &str) -> Self {} }
            impl Drop for Cart { fn drop(&mut self) {} }
            pub fn total() {}
            #[cfg(test)]
            mod tests { fn helper() {} }
            #[tokio::test]
            async fn adds() {}
            """,
        "src/checks.rs": "",
        "src/main.rs": "fn main() {}",
        "tests/api.rs": "",
    })  # fmt: skip
    repo.eat()
    assert {
        id.removeprefix("cargo+my-shop://"): is_test
        for id, is_test in repo.select("SELECT id, is_test FROM nodes")
    } == {
        "module/my_shop": False,
        "func/my_shop.cart": False,
        "func/my_shop.cart-1.total": False,
        "module/my_shop.cart": False,
        "class/my_shop.cart.Cart": False,
        "var/my_shop.cart.Cart.items": False,
        "var/my_shop.cart.Cart.fmt%23field": False,
        "method/my_shop.cart.Cart.fmt": False,
        "method/my_shop.cart.Cart.fmt%23Display": False,
        "method/my_shop.cart.Cart.from%23From-u8": False,
        "method/my_shop.cart.Cart.from%23From-ref-str": False,
        "method/my_shop.cart.Cart.drop": False,
        "func/my_shop.cart.total": False,
        "namespace/my_shop.cart.tests": True,
        "func/my_shop.cart.tests.helper": True,
        "func/my_shop.cart.adds": True,
        "module/my_shop.checks": True,
        "module/my_shop.main": False,
        "func/my_shop.main.main": False,
        "module/tests.api": True,
    }
    described = repo.select("SELECT signature, doc FROM nodes WHERE doc IS NOT NULL ORDER BY id")
    assert described == [("pub struct Cart", "Holds items."), (None, "A shop.")]
    assert repo.select(FAULTS) == []


def test_labels_say_why(project):
    repo = project({
        "Cargo.toml": SHOP + '[dependencies]\nrand = "0.8"\n',
        "src/lib.rs": """
            mod tax {}
            struct Cart;
            fn run(cart: Cart, names: Vec<u8>, f: fn()) {
                std::process::exit(1); names.push(1); "a".trim(); println!();
                rand::random().pick();
                tax::rate(); cart.total(); gone(); f();
            }
            """,
    })  # fmt: skip
    repo.eat()
    assert repo.select(LABELS) == [
        ("exit", "std.process.exit", "stdlib"),
        ("push", "std.vec.Vec.push", "stdlib"),
        ("trim", "str.trim", "builtin"),
        ("println", "std.println", "stdlib"),
        ("random", "rand.random", "not-installed"),
        ("pick", None, "unknown-receiver"),
        ("rate", "my_shop.tax.rate", "not-exported"),
        ("total", "my_shop.Cart.total", "no-such-member"),
        ("gone", None, "undefined"),
        ("f", None, "unknown-value"),
    ]


def test_the_ring_comes_from_vendor_and_from_the_registry_at_the_locked_version(
    project, tmp_path, monkeypatch
):
    def crate(folder, name, version, code, more=""):
        manifest = f'[package]\nname = "{name}"\nversion = "{version}"\n{more}'
        return {f"{folder}/Cargo.toml": manifest, f"{folder}/src/lib.rs": code}

    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    client = "pub fn get() -> wire::Reply {}\n#[cfg(test)] mod tests;"
    write_files(tmp_path / "cargo/registry/src/index", {
        **crate("client-1.2.0", "client", "1.2.0", client, '[dependencies]\nwire = "0.3"\n'),
        "client-1.2.0/src/tests.rs": "",
        **crate("client-1.9.0", "client", "1.9.0", ""),
        **crate("wire-0.3.1", "wire", "0.3.1", (
            "pub struct Reply; impl Reply { pub fn body(&self) {} }"
        )),
        **crate("wire-0.4.0", "wire", "0.4.0", ""),
        **crate("unused-1.0.0", "unused", "1.0.0", ""),
    })  # fmt: skip
    repo = project({
        "Cargo.toml": SHOP + '[dependencies]\nclient = "1"\nunused = "1"\nlocal = "2"\n',
        "Cargo.lock": '[[package]]\nname = "client"\nversion = "1.2.0"\n',
        "src/lib.rs": "fn run() { client::get().body(); local::help(); }",
        **crate("vendor/local", "local", "2.0.0", "pub fn help() {}"),
    })  # fmt: skip
    repo.eat()
    ring = (
        "SELECT corpus, version, file FROM files JOIN shards USING (corpus, origin) "
        "WHERE origin = 'ring' ORDER BY 1"
    )
    assert repo.select(ring) == [
        ("cargo+client", "1.2.0", "src/lib.rs"),
        ("cargo+local", "2.0.0", "src/lib.rs"),
        ("cargo+wire", "0.3.1", "src/lib.rs"),
    ]
    assert repo.files() == ["src/lib.rs"]
    assert repo.column(CALLS) == [
        "cargo+client://func/client.get",
        "cargo+wire://method/wire.Reply.body",
        "cargo+local://func/local.help",
    ]
    repo.eat(ring="direct")
    assert ("body", "wire.Reply.body", "outside-ring") in repo.select(LABELS)


@pytest.mark.parametrize(
    ("requirement", "taken", "refused"),
    [
        ("1.2", "1.9.0", "2.0.0"),
        ("0.3", "0.3.7", "0.4.0"),
        ("~1.2", "1.2.5", "1.3.0"),
        (">=1, <3", "2.0.0", "3.0.0"),
    ],
)
def test_version_requirements(requirement, taken, refused):
    assert satisfies(taken, requirement) and not satisfies(refused, requirement)


def test_broken_source_and_cycles_are_read_as_far_as_they_go(project):
    repo = project({
        "Cargo.toml": "[package\n",
        "src/lib.rs": (
            "mod a; mod missing;\nfn whole() { a::kept() }\nfn half( { let x = ;\nimpl { fn"
        ),
        "src/a.rs": """
            #[path = "lib.rs"] mod again;
            use self::x as y; use self::y as x; use z::*;
            type A = B; type B = A;
            trait T: T { type I: T; }
            struct S; impl std::ops::Deref for S { type Target = S; }
            impl<X: T> T for X { type I = <Vec<X> as T>::I; }
            pub fn kept(a: A, s: S, i: <S as T>::I) { x(); a.m(); s.m(); i.m(); m!(,=> [;]); }
            """,
    })  # fmt: skip
    repo.eat()
    assert repo.select("SELECT file, status FROM files ORDER BY 1") == [
        ("src/a.rs", "ok"),
        ("src/lib.rs", "partial"),
    ]
    assert repo.column(CALLS) == ["cargo+repo://func/repo.a.kept"]
    assert repo.select(FAULTS) == []


def test_updates_equal_a_cold_build(project):
    repo = project({
        "Cargo.toml": SHOP,
        "src/lib.rs": "mod model; mod user; mod extra;",
        "src/model.rs": (
            "pub struct A; pub struct B; pub fn make() -> A { A }\n"
            "pub trait Run { fn run(&self) {} }"
        ),
        "src/user.rs": "use crate::model::*;\nfn go() { make().run() }",
    })  # fmt: skip

    def target():
        repo.eat()
        return [id.partition("my_shop.")[2] for id in repo.column(CALLS)[1:]]

    assert target() == []
    repo.write(
        "src/extra.rs", "use crate::model::*;\nimpl Run for A {}\nimpl B { pub fn run(&self) {} }"
    )
    assert target() == ["model.Run.run"]
    repo.write(
        "src/model.rs", "pub struct A; pub struct B; pub fn make() -> B { B }\npub trait Run {}"
    )
    assert target() == ["extra.B.run"]
    repo.remove("src/extra.rs")
    repo.write("src/extra/mod.rs", "impl crate::model::B { pub fn run(self) { } }")
    assert target() == ["extra.B.run"]
    repo.write("src/extra/mod.rs", "\nimpl crate::model::B { pub fn run(self) { let _ = 1; } }")
    assert repo.eat().rebound == {"src/extra/mod.rs"}
    assert repo.rows() == repo.rows_from_scratch()
