"""Runs the oracle of a Go, Java, Rust or C# corpus, and turns the facts that it prints into a truth file.

A fact is one line of tab-separated fields. A key names a definition; one that no `def` has is outside the project.

    oracle      NAME AND VERSION
    def         KEY FILE LINE NAME KIND PARENT FIRST LAST    outer before inner; a module's key is its file
    inactive    KEY                                          a definition that the build switches off
    call        CALLER CALLEE LINE
    unjudged    CALLER CALLEE REASON
    unresolved  CALLER NAME
    overrides   KEY BASE
"""

import gzip
import json
import os
from collections import Counter, defaultdict

from corpora import COMPILED, HERE, run

ORACLES = HERE / "oracles"


def ask_go(work, root, dependencies):
    return run("go", "run", ORACLES / "truth_go.go", root, dependencies / "usr/share/gocode/src")


def ask_java(work, root, dependencies):
    jars = sorted(jar for jar in dependencies.glob("usr/share/java/*.jar") if jar.exists())
    return run("java", ORACLES / "TruthJava.java", root, os.pathsep.join(map(str, jars)))


ASK = {"go": ask_go, "java": ask_java}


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
            defs.append({"file": file, "line": int(line), "name": name, "kind": kind, "parent": parent, "spans": spans})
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

    calls, unjudged = set(), {(ids[a], as_callee(b), why) for a, b, why in facts["unjudged"] if b in ids}
    for caller, callee, line in facts["call"]:
        if callee in ids:
            calls.add((ids[caller], as_callee(callee), int(line)))
            unjudged.update((ids[caller], twin, "inactive") for twin in switched_off[folder_and_name(callee)])
        else:
            unjudged.update((ids[caller], own, "override") for own in overriders[callee])
    return {
        "oracle": facts["oracle"][0][0],
        "sites": {"resolved": len(facts["call"]), "unresolved": len(facts["unresolved"])},
        "defs": defs,
        "calls": sorted(calls),
        "unjudged": sorted(unjudged),
        "unresolved": sorted({(ids[caller], name) for caller, name in facts["unresolved"]}),
        "overrides": sorted({(own, ids[base]) for base in overriders.keys() & ids.keys() for own in overriders[base]}),
        "reads": [],
        "explicit_dunders": [],
    }


def save_truth(work, corpus, out):
    language = COMPILED[corpus]["language"]
    facts = ASK[language](work, work.project(corpus, f"truth/{corpus}"), work.dependencies(corpus))
    truth = {"corpus": corpus, "language": language, "main": "", **assemble(facts)}
    out.write_bytes(gzip.compress(json.dumps(truth, separators=(",", ":")).encode(), mtime=0))
    reasons = dict(Counter(why for _, _, why in truth["unjudged"]))
    return f"{corpus}: {len(truth['calls']):,} calls inside it; sites {truth['sites']}; unjudged {reasons}"
