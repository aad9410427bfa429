"""Runs the oracle of a Go, Java, Rust or C# corpus, and turns its facts into a truth file.

A fact is one line of tab-separated fields. A key names a definition; one that no `def` has is
outside the project.

    oracle      NAME AND VERSION
    def         KEY FILE LINE NAME KIND PARENT FIRST LAST
                (outer before inner; a module's key is its file)
    inactive    KEY
                (a definition that the build switches off)
    call        CALLER CALLEE LINE
    unjudged    CALLER CALLEE REASON
    unresolved  CALLER NAME
    overrides   KEY BASE
"""

import gzip
import json
import os
import shutil
import sys
from collections import Counter, defaultdict
from pathlib import Path

from corpora import COMPILED, HERE, run

ORACLES = HERE / "oracles"


def ask_go(work, corpus, root):
    return run(
        "go",
        "run",
        ORACLES / "truth_go.go",
        root,
        work.dependencies(corpus) / "usr/share/gocode/src",
    )


def ask_java(work, corpus, root):
    jars = sorted(
        jar for jar in work.dependencies(corpus).glob("usr/share/java/*.jar") if jar.exists()
    )
    return run("java", ORACLES / "TruthJava.java", root, os.pathsep.join(map(str, jars)))


def ask_rust(work, corpus, root):
    return run(
        sys.executable,
        ORACLES / "truth_rust.py",
        root,
        work.dependencies(corpus) / "usr/share/cargo/registry",
    )


def ask_csharp(work, corpus, root):
    """Compiles the oracle with the SDK's own Roslyn, which needs nothing from NuGet."""
    version, _, sdks = run("dotnet", "--list-sdks").splitlines()[-1].partition(" ")
    sdk, build = Path(sdks.strip("[]"), version), work.folder / "roslyn"
    references = max(sdk.parents[1].glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    shutil.copytree(sdk / "Roslyn/bincore", build, dirs_exist_ok=True)
    shutil.copy(build / "csc.runtimeconfig.json", build / "truth.runtimeconfig.json")
    libraries = [
        f"-r:{dll}"
        for dll in (*references.glob("*.dll"), *build.glob("Microsoft.CodeAnalysis*.dll"))
    ]
    run(
        "dotnet",
        build / "csc.dll",
        "-nologo",
        f"-out:{build / 'truth.dll'}",
        *libraries,
        ORACLES / "TruthCSharp.cs",
    )
    return run(
        "dotnet", build / "truth.dll", root, references, *COMPILED[corpus].get("defines", ())
    )


ASK = {"go": ask_go, "java": ask_java, "rust": ask_rust, "csharp": ask_csharp}


def assemble(text):
    facts = defaultdict(list)
    for line in text.splitlines():
        table, *fields = line.split("\t")
        facts[table].append(fields)

    ids, defs = {}, []
    for key, file, line, name, kind, parent, first, last in facts["def"]:
        if key not in ids:
            ids[key] = len(defs)
            spans = [] if kind == "module" else [[int(first), int(line), int(last)]]
            defs.append(
                {
                    "file": file,
                    "line": int(line),
                    "name": name,
                    "kind": kind,
                    "parent": parent,
                    "spans": spans,
                }
            )
    for definition in defs:
        definition["parent"] = ids[definition["parent"]] if definition["parent"] else None

    def as_callee(key):
        definition = defs[ids[key]]
        return definition["parent"] if definition["kind"] == "constructor" else ids[key]

    def folder_and_name(key):
        return defs[ids[key]]["file"].rpartition("/")[0], defs[ids[key]]["name"]

    overriders, switched_off = defaultdict(set), defaultdict(set)
    for key, base in facts["overrides"]:
        if key in ids:
            overriders[base].add(ids[key])
    for (key,) in facts["inactive"]:
        switched_off[folder_and_name(key)].add(as_callee(key))

    calls, unjudged = (
        set(),
        {(ids[a], as_callee(b), why) for a, b, why in facts["unjudged"] if b in ids},
    )
    for caller, callee, line in facts["call"]:
        if callee in ids:
            calls.add((ids[caller], as_callee(callee), int(line)))
            unjudged.update(
                (ids[caller], twin, "inactive") for twin in switched_off[folder_and_name(callee)]
            )
        else:
            unjudged.update((ids[caller], own, "override") for own in overriders[callee])
    return {
        "oracle": facts["oracle"][0][0],
        "sites": {"resolved": len(facts["call"]), "unresolved": len(facts["unresolved"])},
        "defs": defs,
        "calls": sorted(calls),
        "unjudged": sorted(unjudged),
        "unresolved": sorted({(ids[caller], name) for caller, name in facts["unresolved"]}),
        "overrides": sorted(
            {
                (own, ids[base])
                for base in overriders.keys() & ids.keys()
                for own in overriders[base]
            }
        ),
        "reads": [],
        "explicit_dunders": [],
    }


def save_truth(work, corpus, out):
    language = COMPILED[corpus]["language"]
    facts = ASK[language](work, corpus, work.project(corpus, f"truth/{corpus}"))
    truth = {"corpus": corpus, "language": language, "main": "", **assemble(facts)}
    out.write_bytes(gzip.compress(json.dumps(truth, separators=(",", ":")).encode(), mtime=0))
    reasons = dict(Counter(why for _, _, why in truth["unjudged"]))
    return (
        f"{corpus}: {len(truth['calls']):,} calls inside it; sites {truth['sites']}; "
        f"unjudged {reasons}"
    )
