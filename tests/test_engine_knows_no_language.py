"""The engine names no language, nor a suffix, project file, runner or package manager of one."""

import ast
import re
from pathlib import Path

import pytest

import graphy
from graphy.build import languages

ENGINE = Path(graphy.__file__).parent
TOOLS = """
    pip pipenv poetry pdm conda pyenv pypi uv venv virtualenv npm npx pnpm yarn nodejs deno golang
    cargo maven mvn gradle jar jdk dotnet nuget msbuild
"""
# The engine's own query language, and a common word. Each counts where it is a whole string.
AMBIGUOUS = {"sql", "go"}
# The library that the command is made with, a released flag, and the engine's own modules.
EVERYWHERE = re.compile(r"click|--site-packages|^graphy\.[\w.]+$")
ALLOWED = {
    "features/check/linter_settings.py": "setup.cfg pyproject.toml",  # where import-linter looks
    # The interpreter that runs graphy, and graphy's own files and libraries.
    "build/cluster.py": "python",
    "build/fingerprint.py": "dotenv python",
    "build/options.py": "pyproject.toml",
    "cli/commands.py": ".py",
    "features/draw/showcase.py": ".js",
    "features/eat/watch.py": "rust",
    "features/explore/catalog.py": ".py",
    "features/explore/semantic.py": "pip",
    "mcp/arguments.py": "pydantic",
    "store/confinement.py": "python",
    # The suffixes of templates, in any language, whose text gives leads.
    "build/other_files.py": "jinja",
    # Folders that tools fill, whatever the language of what they write.
    "build/roles.py": ".svelte nuxt",
    # Queries of the estate.
    "features/check/settings.py": "sql",
    "features/sql/command.py": ".sql",
    "store/database.py": ".sql",
    # The name of coverage.py, whose data `observe` reads.
    "features/impact/coverage_data.py": ".py",
    # The shapes of secrets, which a conversation about any repo may hold.
    "features/memory/masking.py": "npm pypi",
    # Caches whose coming and going is no change. The store is below the languages.
    "store/stamps.py": "pytest",
}


def forbidden():
    """A pattern for the words and the suffixes."""
    installed = languages.installed()
    dialects = [dialect for language in installed for dialect in language.all_dialects]
    words = {name.lower() for each in dialects for name in (each.name, each.title)} - AMBIGUOUS
    words.update(TOOLS.split(), (framework.name for framework in languages.frameworks()))
    for platform in languages.platforms():
        words.update(name for name in platform.project_files if "*" not in name)
        words.update(platform.packages.folders, platform.packages.variables)
    suffixes = {suffix for each in dialects for suffix in each.suffixes}
    whole_words = "|".join(re.escape(word.lower()) for word in sorted(words))
    endings = "|".join(map(re.escape, sorted(suffixes)))
    return re.compile(rf"(?:(?<![a-z0-9])(?:{whole_words})|{endings})(?![a-z0-9])")


def names_and_strings(source):
    """Every identifier and string, less docstrings. `readGoMod` is given as `read_go_mod`."""
    tree = ast.parse(source)
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str) and id(node) not in docstrings:
                yield node.value.lower()
            continue
        for _, value in ast.iter_fields(node):
            if isinstance(value, str):
                yield re.sub(r"(?<=[a-z])(?=[A-Z])", "_", value).lower()


def mentioned_in(source, pattern):
    found = set()
    for text in names_and_strings(source):
        found.update(pattern.findall(EVERYWHERE.sub("", text)))
    constants = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return found | AMBIGUOUS.intersection(node.value for node in constants)


def test_the_engine_names_no_language():
    pattern = forbidden()
    found = {
        path.relative_to(ENGINE).as_posix(): words
        for path in ENGINE.rglob("*.py")
        if (words := mentioned_in(path.read_bytes(), pattern))
    }
    unexplained = {
        file: words - set(ALLOWED.get(file, "").split()) for file, words in found.items()
    }
    assert {file: words for file, words in unexplained.items() if words} == {}
    assert ALLOWED.keys() <= found.keys()


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("if language == 'python': ...", "python"),
        ("def runsPytest(): ...", "pytest"),
        ("from graphy_resolvers.languages.rust import paths", "rust"),
        ("is_schema = language == 'sql'", "sql"),
        ("path.endswith('.go')", ".go"),
        ("say(f'run `npm install` in {folder}')", "npm"),
    ],
)
def test_a_mention_is_found(source, word):
    assert mentioned_in(source, forbidden()) == {word}
