"""What `everything.py` asks.

`tests/test_everything.py` fails if a verb, format, view or tool is missing.

A word in braces is filled in: see `Subject` there. A line ends in the exit codes that are answers,
where 0 is not the only one.
"""

VIEWS = """
    nodes adj labels links files shards traversals commits exchanges cochange
    cycles dead_code hubs hotspots oversized clones dependency_gaps route_gaps pillars routes
    dependencies owners deprecated_uses unused_exports
""".split()  # noqa: SIM905
MACROS = ["blast", "descend"]

ABOUT_THE_REPO = """
    eat --json
    check
    history --remint
    explore
    explore --level map --tokenizer cl100k_base --json
    health
    health --limit 0 --json
    draw
    draw --format mermaid
    draw --format dot
    draw --format svg --json
    showcase
    history --json
    hunt *e*a* --json                                       # 0 1
    hunt nothingGoesByThis                                  # 1
    routes
    estate
    estate adj --format table
    estate labels --format csv --out ../labels.csv
    estate nodes --format parquet --out ../nodes.parquet
    estate --export ../export
    estate --from ../export shards --format json
    blast --diff {base}
    blast --diff {base}...HEAD --tests --format markdown
    shell install --harness claude
    shell install --harness codex
    shell install --harness cursor --json
    shell uninstall
    cache
"""

ABOUT_A_DEPENDENCY = """
    upgrade {spec} --format text                            # 0 2
    upgrade {spec} --format json                            # 0 2
    upgrade {spec} --format markdown                        # 0 2
"""

ABOUT_A_SYMBOL = """
    note add "It is subtle" --symbol {id}
    hunt {word}                                             # 0 1
    explain {id}
    routes {id} --json
    explore how does {word} work --why                      # 0 1
    explore --focus {id} --level source
    explore {word} --pin {id} --level structure --json
    blast {id} --limit 0
    blast {id} --depth 2 --format markdown
    blast {id} --tests --format text
    descend {id} --limit 0
    walk {id} {other}                                       # 0 1
    draw {id} --radius 2 --format text
    history --symbol {id}
    history {word} --with subtle                            # 0 1
    lightning {word} --fixed --ignore-case --in all         # 0 1
    bloodhound {word} --with subtle                         # 0 1
    explain {file}:{line} --json
    blast {file} --format json
    blast {id} --tier reached --json
    blast {id} --tier possible --limit 0 --json
    blast {id} --format args --runner pytest
    blast {id} --format args --runner js
    blast {id} --format args --runner go
    blast {id} --format args --runner maven
    blast {id} --format args --runner gradle
    blast {id} --format args --runner cargo
    blast {id} --format args --runner dotnet
    descend {file} --json
    lightning ^.{{200}} --in code --json                    # 0 1
    lightning subtle --in archive
    note brief
    note list --all
    note search subtle
    note export ../notes.json
    note import ../notes.json
    hook start --harness claude
"""

WITH_RULES = """
    check --format text                                     # 1
    check --format github                                   # 1
    check --format sarif                                    # 1
    check --update --update-baseline --format json
"""

WITH_A_RUN = """
    observe
    blast {id} --tier observed
"""

AFTER_EDITS = """
    hunt {word} --on-stale warn                             # 0 1
    hunt {word} --on-stale refuse                           # 2
    check --json                                            # 1
    blast --diff --on-stale refresh --limit 0
    blast --diff --format markdown
    blast --diff --tests --limit 0
    blast --diff --format args                              # 0 2
    traversals --replay
    note list --json
    health --json
    observe --forget
"""

LAST = """
    eat --ring direct
    health
    eat --ring none
    showcase --json
    cache --prune
"""

TOOLS_ABOUT_THE_REPO = [
    ("explore", {}),
    ("estate", {}),
    ("draw", {}),
    ("routes", {}),
    ("health", {}),
    ("note", {"action": "list"}),
    ("blast", {"diff": "{base}", "tests": True}),
]
TOOLS_ABOUT_A_DEPENDENCY = ["upgrade"]
TOOLS_ABOUT_A_SYMBOL = [
    ("hunt", {"query": "{word}"}),
    ("explain", {"symbol": "{id}"}),
    ("explore", {"query": "{word}", "focus": "{id}"}),
    ("blast", {"symbol": "{id}"}),
    ("blast", {"symbol": "{id}", "tests": True}),
    ("descend", {"symbol": "{id}"}),
    ("walk", {"seed": "{other}", "target": "{id}"}),
    ("draw", {"symbol": "{id}"}),
    ("history", {"symbol": "{id}"}),
]

RULES = """
[[rules]]
name = "bench: acyclic"
acyclic = "package"

[[rules]]
name = "bench: forbid"
forbid = {{ from = {first}, to = [{second}, "subprocess"], indirect = true, allow-absent = true }}

[[rules]]
name = "bench: layers"
layers = [{second}, {first}]

[[rules]]
name = "bench: sql"
sql = "SELECT id FROM nodes WHERE origin = 'own' ORDER BY id LIMIT 50"

[[rules]]
name = "bench: snapshot"
snapshot = "bench-snapshot.txt"
"""

# Each row that one of these gives is a fault.
FAULTS = {
    "a file was skipped by a bug": """
        SELECT file, problem FROM files WHERE problem LIKE '%graphy failed to %'""",
    "an end of an edge is no node": """
        SELECT src, dst, file, line FROM adj
        WHERE src NOT IN (SELECT id FROM nodes) OR dst NOT IN (SELECT id FROM nodes)""",
}
