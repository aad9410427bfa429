"""No text makes a producer fail or hang. `FUZZ_SEEDS=100` tries more."""

import os
import time
from importlib import import_module
from random import Random

import pytest

import annotated
from graphy.build.languages import family_of, installed, language_of, named, of_file_name
from graphy_producers.sql.splitting import statements
from graphy_producers.sql.strings import engine_in, uses_in
from graphy_producers.sql.tokens import MYSQL, POSTGRES, SQLITE, scan
from graphy_producers.syntax.shapes import shapes_of
from mutations import damaged
from support import CHECKOUT

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", 2)))
WITHOUT_A_WALK = ("sql", "proto", "prisma", "dotenv")
SQL_WORDS = r"""
    CREATE ALTER DROP TABLE VIEW FUNCTION TRIGGER RULE INDEX RENAME TO ON AS DO BEGIN END CASE IF
    WITH
    SELECT FROM JOIN INSERT INTO UPDATE MERGE USING VALUES SET COPY STDIN COMMENT IS GRANT EXECUTE
    CALL
    DELIMITER GO LANGUAGE OUT TEMP a b é 1 . , ( ) ( ) ; ; = ' 'a' '' " "a" "" ` [ ] $$ $a$ ? %s
    %TYPE
    {{ }} { } {# /* */ /*!1 -- # \ \. /
""".split()  # noqa: SIM905
JSDOC_WORDS = r"""
    @type @param @returns @typedef @callback @property @template @import @extends { { } } ( ) [ ] <
    >
    | & ? ! = => ... . , : * function typeof this import from as Object Array A a 'a' " é
""".split()  # noqa: SIM905
STATEMENT_HEADS = (
    "",
    "SELECT",
    "CREATE TABLE a",
    "CREATE FUNCTION f",
    "ALTER TABLE a",
    "DO $$",
    "DROP",
)
JSDOC_HEADS = (
    "@type {",
    "@param {",
    "@typedef {",
    "@returns {",
    "@callback A",
    "@template",
    "@import",
)


def programs_of(family):
    cases = [
        case for path in sorted(CHECKOUT.glob("tests/cases/*.txt")) for case in annotated.read(path)
    ]
    return {
        f"case{number}/{name}": text.decode()
        for number, case in enumerate(cases)
        for name, text in case.files.items()
        if ((language := language_of(name)) and family_of(language) == family)
        or of_file_name(name) is named(family)
    }


def soup(words, chance):
    return "".join(
        chance.choice(words) + chance.choice("   \n") for _ in range(chance.randint(1, 12))
    )


def read(family, text, path):
    """The facts and the shapes, which is all that is ever made of a file."""
    try:
        dialects = {each.name: each for each in named(family).dialects}
        dialect = dialects.get(language_of(path))
        if dialect and dialect.reader:
            dialect.reader.producer.load()(text.encode(), path)
            dialect.reader.shapes.load()(text.encode(), path)
        elif family in WITHOUT_A_WALK:
            for step in filter(None, (named(family).producer, named(family).shapes)):
                step.load()(text.encode(), path)
        else:
            walk, root, facts = import_module(f"graphy_producers.{family}.produce").lower(
                text.encode(), path
            )
            shapes_of(walk, root, facts, import_module(f"graphy_producers.{family}.style").STYLE)
    except Exception as error:
        error.add_note(f"in {path}: {text[:2000]!r}")
        raise


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("family", [family.name for family in installed()])
def test_damaged_source_is_read_and_bound(project, family, seed):
    chance = Random(seed)
    files = {path: damaged(text, chance) for path, text in programs_of(family).items()}
    for path, text in files.items():
        read(family, text, path)
    repo = project({path: text.encode() for path, text in files.items()})
    assert [row for row in repo.eat().rows if row["status"] == "skipped"] == []
    faults = """
        SELECT id FROM nodes GROUP BY id HAVING count(*) > 1
        UNION SELECT src FROM adj WHERE src NOT IN (SELECT id FROM nodes)
        UNION SELECT dst FROM adj WHERE dst NOT IN (SELECT id FROM nodes)
    """
    assert repo.column(faults) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_any_sql_gives_tokens_and_statements_in_order(seed):
    chance = Random(seed)
    for _ in range(300):
        text = f"{chance.choice(STATEMENT_HEADS)} {soup(SQL_WORDS, chance)}"
        dialect = chance.choice(("", MYSQL, POSTGRES, SQLITE))
        tokens = list(scan(text, dialect))
        assert all(
            token.text and text[token.start : token.end] == token.text for token in tokens
        ), text
        starts = [token.start for each in statements(text, dialect) for token in each.tokens]
        assert starts == sorted(set(starts)), text
        read("sql", text, "a.sql")
        assert all(use.written.text for use in uses_in(text)), text
        engine_in(text)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_jsdoc_is_read(seed):
    chance = Random(seed)
    for _ in range(200):
        comment = f"/** {chance.choice(JSDOC_HEADS)} {soup(JSDOC_WORDS, chance)} }} a */\n"
        code = chance.choice(("function f(a, {b}) {}", "let a;", "class A { m() {} }", ""))
        read("typescript", comment + code, "a.js")


@pytest.mark.parametrize(
    ("path", "head", "piece"),
    [
        ("a.sql", "", "(\n"),
        ("a.sql", "", "$a$ $b\n"),
        ("a.sql", "", "{#\n"),
        ("a.sql", "", "/*\n"),
        ("a.sql", "", "COPY a FROM stdin;\n"),
        ("a.sql", "", "CREATE FUNCTION f() BEGIN a; "),
        ("a.sql", "", "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1;\n"),
        ("a.js", "/** @type {", "A<\n"),
        ("a.js", "/** @type {", "@param {\n"),
        ("a.js", "// @typedef\n", "// /**\n"),
    ],
)
def test_what_is_opened_again_and_again_and_never_closed_takes_no_long_time(path, head, piece):
    """Each takes about a second at most, and far longer if the time grows as the square."""
    text = head + piece * (60_000 // len(piece)) + "*/ function f(a) {}"
    start = time.process_time()
    read(family_of(language_of(path)), text, path)
    assert time.process_time() - start < 10
