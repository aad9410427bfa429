"""A framework's rule holds under any alias, and never for what only shares its spelling."""

import pytest

PROJECT = '<Project Sdk="Microsoft.NET.Sdk"></Project>'


def eaten(project, files):
    repo = project(files)
    repo.eat()
    return repo


def suite_of(project, files):
    """All the tests that are found, which is what a change that cannot be bounded selects."""
    repo = project(files)
    repo.commit()
    repo.eat()
    repo.write("data.bin", "new")
    return {row["test"] for row in repo.open().tests(diff="HEAD", limit=0).rows}


def test_python_fixtures_and_cases_count_under_aliases_and_lookalikes_do_not(project, install):
    install(
        {
            "kit.py": """\
                import absent, unittest
                class DeepTestCase(absent.Base): ...
                class Harness(unittest.TestCase): ...
                class PlainTestCase(object): ...
                """
        }
    )
    source = """\
        from pytest import fixture as fx
        from unittest import TestCase as Case
        import absent, kit
        def fixture(function): return function
        class FakeTestCase: ...
        class Base(Case): ...
        @fx
        def test_data(): ...
        @fixture
        def test_real(): ...
        class Aliased(Base):
            def test_it(self): ...
        class Fake(FakeTestCase):
            def test_it(self): ...
        class Installed(kit.Harness):
            def test_it(self): ...
        class InstalledLookalike(kit.PlainTestCase):
            def test_it(self): ...
        class PartlyRead(kit.DeepTestCase):
            def test_it(self): ...
        class Unread(absent.WebTestCase):
            def test_it(self): ...
        """
    assert suite_of(project, {"test_a.py": source}) == {
        "test_a.py::test_real",
        "test_a.py::Aliased::test_it",
        "test_a.py::Installed::test_it",
        "test_a.py::PartlyRead::test_it",
        "test_a.py::Unread::test_it",
    }


def test_javas_own_annotation_marks_a_test_only_if_it_is_made_of_junits(project):
    files = {
        "own/Test.java": "package own; public @interface Test {}",
        "own/Fake.java": "package own; class Fake { @Test void run() {} }",
        "own/Slow.java": "package own; @org.junit.jupiter.api.Test @interface Slow {}",
        "own/Composed.java": "package own; class Composed { @Slow void run() {} }",
        "web/Unread.java": """\
            package web;
            import org.junit.*;
            import org.mockito.*;
            class Unread { @Test void run() {} @BeforeTest void prepare() {} }
            """,
        "web/Fed.java": """\
            package web;
            import org.testng.annotations.Test;
            import org.testng.annotations.Parameters;
            class Fed { @Test @Parameters("n") void run(int n) {} }
            """,
    }
    assert suite_of(project, files) == {"own.Composed#run", "web.Unread#run", "web.Fed#run"}


def test_csharp_attributes_count_through_aliases_and_subclasses(project):
    files = {
        "Shop.csproj": PROJECT,
        "Real.cs": """\
            using Xunit;
            using Check = Xunit.FactAttribute;
            namespace Shop;
            class SlowAttribute : FactAttribute {}
            class Real { [Check] void Aliased() {} [Slow] void Derived() {} }
            """,
        "Fake.cs": """\
            namespace Quiz;
            class FactAttribute : System.Attribute {}
            class Fake { [Fact] void Run() {} }
            """,
        "Global.cs": "using Moq; namespace Shop; class Global { [Theory] void Run() {} }",
    }
    assert suite_of(project, files) == {"Shop.Real.Aliased", "Shop.Real.Derived", "Shop.Global.Run"}


def test_rust_attributes_count_under_aliases(project):
    files = {
        "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\ntokio = "1"\nrstest = "1"\n',
        "src/lib.rs": """\
            use rstest::rstest as cases;
            use tokio::main as test_case;
            #[cases] fn aliased() {}
            #[test_case] fn lookalike() {}
            mod globbed { use rstest::*; #[rstest] fn unread() {} }
            """,
    }
    assert suite_of(project, files) == {"aliased", "globbed::unread"}


def test_a_javascript_file_is_a_test_if_its_calls_lead_to_a_runner(project):
    files = {
        "test/aliased.js": "import {test as check} from 'vitest'; check('a', () => {})",
        "test/kit.js": "export function suite(name) { describe(name, () => {}) }",
        "test/wrapped.js": "import {suite} from './kit'; suite('a')",
        "test/lookalike.js": "function it() {}\nit(); /a/.test('a')",
    }
    assert suite_of(project, files) == {"test/aliased.js", "test/kit.js", "test/wrapped.js"}


def test_a_name_is_looked_up_under_an_alias_too(project):
    files = {
        "app.py": """\
            from operator import methodcaller as calling
            class Cart:
                def empty(self): ...
            def run(cart): calling("empty")(cart)
            """,
        "test_app.py": "import app\ndef test_it(): app.run(app.Cart())\n",
    }
    (row,) = eaten(project, files).open().tests("empty").rows
    assert "a name in a string" in row["reason"]


@pytest.mark.parametrize(
    ("source", "is_dead"),
    [
        ("from functools import cache as memo\n@memo\ndef idle(): ...", True),
        ("from web import cache\n@cache\ndef idle(): ...", False),
        ("def final(f): ...\n@final\ndef idle(): ...", False),
        ("from builtins import ValueError as Base\nclass Idle(Base): ...", True),
        ("from web import RegisteredError\nclass Idle(RegisteredError): ...", False),
        ("def upgrade(): ...", True),
        ("import alembic\ndef upgrade(): ...", False),
        ("from flask import Flask\ndef create_app(): ...", False),
    ],
)
def test_what_is_dead_follows_what_a_name_resolves_to(project, source, is_dead):
    repo = eaten(project, {"a.py": f"{source}\n"})
    assert repo.open().health("dead_code").total == is_dead
