"""Command lines as users write them, each with its exit code and the fields of its JSON.

They hold what `--help` does not show: subcommands, the order of arguments, and which are optional.
A record names each line, so only ever add lines.
"""

import json
import shlex

from released import sample

_ON_A_CLEAN_CHECKOUT = """
    --version
    help blast
    eat --json
    eat . --reset --jobs 1 --json
    explore --json
    explore rate of tax --why --pin total --json
    explore --focus shop.cart --level structure --json
    hunt rate --json
    hunt checkoot --json
    note add "Set by law" --symbol rate --tag tax --json
    note pattern "Lick stamps first" --tag python --json
    note brief --field overview "A shop" --json
    note --json
    note list --all --json
    note search law --json
    note get NOTE --json
    note edit NOTE "Set by the law" --json
    note history NOTE --json
    note export --json
    note export ../notes.json --json
    explain rate --json
    explain shop.cart.Card --json
    note delete NOTE --json
    note import ../notes.json --json
    blast rate --json
    blast stamps.lick Card.charge --depth 9 --json
    blast rate --tests --json
    blast rate --format args --runner pytest
    blast rate --format args --runner js
    blast rate --format args --runner go
    blast rate --format args --runner maven
    blast rate --format args --runner gradle
    blast rate --format args --runner cargo
    blast rate --format args --runner dotnet
    observe --json
    blast rate --tier observed --json
    observe .coverage --forget --json
    descend buy --json
    walk buy rate --json
    walk rate buy --json
    walk --seed buy --target rate --limit 1 --json
    estate --json
    estate "SELECT 1 AS n" --json
    estate --export ../export --json
    estate --from ../export shards --json
    check --json
    health --json
    health cycles dead_code hubs hotspots oversized clones dependency_gaps --json
    draw --json
    draw total --json
    showcase --json
    history --json
    history law --with rate --json
    history --symbol rate --json
    history nowhere --json
    lightning rate --json
    lightning nowhere --json
    bloodhound law --with rate --json
    bloodhound nowhere --json
    shell install --dry-run --json
    shell uninstall --dry-run --json
    hook capture
    hook start
    cache --json
    explain charge --json
    explain checkoot --json
    blast --json
    blast rate --tier observed --limit 1 --json
    blast --diff nowhere --json
    hunt rate --tenant-id other --json
    explore rate --tokens 1 --json
    estate "SELECT nothing" --json
    estate --file absent.sql --json
    eat absent --json
    eat --package absent --json
    observe pyproject.toml --json
    note get absent --json
    note import pyproject.toml --json
"""
_AFTER_AN_EDIT = """
    hunt rate --on-stale refuse --json
    hunt rate --on-stale warn --json
    check --limit 0 --json
    blast --diff --json
    blast --diff HEAD --tests --json
    traversals --replay --json
"""
_WITH_RULES = """
    check --format json
    check --format sarif
    check --update --update-baseline --json
"""
_OUTSIDE_THE_REPO = """
    hunt total --json
    hunt total --repo ../shop --json
    hunt total --tenant ../shop/.graphy/tenant.json --json
    eat ../shop ../other --json
"""
_TYPES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}


def answers(repo):
    """Changes the repo."""
    sample.run_tests(repo)
    sample.converse(repo)
    found = _ask(repo, _ON_A_CLEAN_CHECKOUT)
    renamed = sample.FILES["shop/tax.py"].replace("def rate", "def percent")
    repo.write("shop/tax.py", renamed)
    repo.write("shop/prices.csv", "1\n")
    found |= _ask(repo, _AFTER_AN_EDIT)
    repo.write("graphy.toml", sample.RULES)
    repo.eat()
    found |= _ask(repo, _WITH_RULES)
    repo.write("../other/other.py", "")
    (repo.root / "../both").mkdir()
    return found | _ask(repo, _OUTSIDE_THE_REPO, cwd="../both")


def _ask(repo, lines, cwd=""):
    found, note = {}, ""
    for line in map(str.strip, lines.strip().splitlines()):
        done = repo.run(*shlex.split(line.replace("NOTE", note)), cwd=cwd)
        facts = found[f"command graphy {line}"] = [f"exits {done.returncode}"]
        if not line.endswith(("json", "sarif")):
            continue
        answer = json.loads(done.stdout)
        facts += fields(answer)
        if "error" in answer:
            facts.append(f"fails as {answer['error']['code']}")
        elif line.startswith("note add"):
            note = answer["rows"][0]["id"]
    return found


def fields(value, path=""):
    """`{"rows": [{"via": None}]}` has `.rows`, `.rows: array`, `.rows[]`, ... and `.rows[].via`."""
    yield f"has {path or '.'}"
    if value is not None:
        yield f"{path or '.'}: {_TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")
