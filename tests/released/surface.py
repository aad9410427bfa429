"""What the installed graphy offers its users, found only in the ways in which they reach it.

A surface maps each subject to facts about it, such as

    "python graphy.Estate.walk": ["position 1 is seed", "requires seed", "takes depth", ...]

A later version must have every fact of a release, and may add any. A fact that begins with
"requires" is a burden on the user, so it goes the other way: it may vanish, and must not appear.
"""

import inspect
import re

import agent
import graphy
from released import commands, sample, settings

_BURDEN = "requires "
_OPTION = re.compile(r"^  (-\S.*?)(?:  |$)", re.MULTILINE)


def measure(folder):
    repo = sample.checkout(folder / "asked")
    repo.eat()
    surface = {
        **_verbs(repo),
        **_views(repo),
        **_tools(repo),
        **_python(),
        **_instances(repo),
        "ids": _ids(repo),
        "settings": settings.in_effect(folder / "set"),
        **commands.answers(repo),
    }
    return {subject: sorted(set(facts)) for subject, facts in sorted(surface.items())}


def breaks(released, today):
    """Each way in which today's surface lets down a user of the release."""
    found = []
    for subject, facts in released.items():
        if subject not in today:
            found.append(f"{subject}: is gone")
            continue
        lost, added = set(facts) - set(today[subject]), set(today[subject]) - set(facts)
        found += [f"{subject}: lost `{fact}`" for fact in lost if not fact.startswith(_BURDEN)]
        found += [f"{subject}: now {fact}" for fact in added if fact.startswith(_BURDEN)]
    return sorted(found)


def verbs_of(repo):
    """Those that `graphy --help` lists."""
    return re.findall(r"^  ([a-z][\w-]*)  +\S", repo.run("--help").stdout, re.MULTILINE)


def _verbs(repo):
    found = {"verb graphy": [*flags_of(repo, [])]}
    for verb in verbs_of(repo):
        found[f"verb graphy {verb}"] = [*flags_of(repo, [verb])]
    return found


def flags_of(repo, verb):
    options = repo.run(*verb, "--help").stdout.partition("\nOptions:\n")[2]
    for option in _OPTION.findall(options):
        words = option.replace(",", "").split()
        flags = [word for word in words if word.startswith("-")]
        value = "" if words[-1] in flags else words[-1]
        for flag in flags:
            yield f"{flag} takes a value" if value else f"{flag} is a switch"
        if re.fullmatch(r"\[[A-Z]+\]", value):
            yield f"{flags[-1]} may stand alone"
        elif value.startswith("["):
            yield from (f"{flags[-1]} accepts {choice}" for choice in value[1:-1].split("|"))


def _ids(repo):
    commit = repo.git("rev-parse", "HEAD").strip()
    return [id.replace(commit, "COMMIT") for id in repo.column("SELECT id FROM nodes")]


def _views(repo):
    found = {}
    for row in repo.json("estate")["rows"]:
        source = row["view"].replace("(id)", "('shop://func/shop.cart.total')")
        columns = repo.open().sql(f"FROM (DESCRIBE FROM {source})").rows
        found[f"sql {row['view']}"] = [f"{c['column_name']}: {c['column_type']}" for c in columns]
    return found


def _tools(repo):
    with agent.connected(repo.root) as client:
        return {f"mcp {tool.name}": [*_arguments(tool.input_schema)] for tool in client.tools()}


def _arguments(schema):
    for name, argument in schema["properties"].items():
        yield f"{name}: {argument['type']}"
        yield from (f"{name} accepts {choice}" for choice in argument.get("enum", ()))
    yield from (_BURDEN + name for name in schema.get("required", ()))


def _python():
    found = {}
    for name in graphy.__all__:
        value = getattr(graphy, name)
        if not inspect.isclass(value):
            found[f"python graphy.{name}"] = [*parameters(value)]
            continue
        found[f"python graphy.{name}"] = [*_class(value)]
        for member, method in inspect.getmembers(value, inspect.isfunction):
            if not member.startswith("_"):
                found[f"python graphy.{name}.{member}"] = [*parameters(method)]
    return found


def _class(cls):
    for base in cls.__mro__:
        if base.__name__ in graphy.__all__ or base is Exception:
            yield f"is a {base.__name__}"
        if base.__module__.partition(".")[0] == "graphy":
            yield from _attributes([*vars(base), *inspect.get_annotations(base)])
    if not cls.__name__.endswith("Result"):  # only graphy makes results, and they may gain fields
        yield from parameters(cls)


def _attributes(names):
    return [f"has {name}" for name in names if not name.startswith("_")]


def _instances(repo):
    """Attributes that only a constructor sets."""
    error, table = graphy.GraphyError("usage", "text"), repo.open().sql("SELECT 1")
    made = [error, table, graphy.open_export(repo.root)]
    return {f"python {type(each).__name__} object": _attributes(vars(each)) for each in made}


def parameters(function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_POSITIONAL:
            yield f"takes any number from position {position}"
            continue
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"position {position} is {each.name}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"takes {each.name}"
        if each.default is not each.empty:
            yield f"{each.name} defaults to {each.default!r}"
        elif each.kind is not each.VAR_KEYWORD:
            yield _BURDEN + each.name
