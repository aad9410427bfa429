"""What GitHub's code scanning needs of SARIF."""

import json

RULE = '[[rules]]\nname = "{}"\nsql = "{}"\n'
CODE = 'x = "größe 🙂"\n' + ("import os\n# " + "-" * 100 + "\n") * 2


def checked(repo):
    repo.eat()
    done = repo.run("check", "--format", "sarif")
    assert done.returncode == 1
    (run,) = json.loads(done.stdout)["runs"]
    return run, done.stderr


def hashes(repo):
    return [
        result["partialFingerprints"]["primaryLocationLineHash"]
        for result in checked(repo)[0]["results"]
    ]


def test_a_line_has_the_hash_that_the_upload_action_gives_it(project):
    rule = RULE.format("law", "SELECT 'a.py' AS file, unnest([1, 2, 4]) AS line")
    repo = project({"graphy.toml": rule, "a.py": CODE})
    # From running `hash` of github/codeql-action's src/fingerprints.ts on this file.
    expected = ["eed1f19ef8f214a1:1", "e9f7e269c6184988:1", "e9f7e269c6184988:2"]
    assert hashes(repo) == expected
    repo.write("a.py", CODE.replace("\n", " \t\r\n").encode())
    assert hashes(repo) == expected


def test_a_place_that_is_not_in_the_repo_is_not_read_and_still_has_a_hash(project):
    rule = RULE.format(
        "law", "SELECT unnest(['../outside.txt', 'gone.py', 'a.py', '.']) AS file, 2 AS line"
    )
    repo = project({"graphy.toml": rule, "a.py": "", "../outside.txt": "one\ntwo\n"})
    before = hashes(repo)
    repo.write("../outside.txt", "three\nfour\n")
    assert hashes(repo) == before and len(set(before)) == 4


def test_past_githubs_limit_the_largest_rule_is_cut_and_that_is_said(project):
    flood = RULE.format("flood", "SELECT 'a.py' AS file, range + 1 AS line FROM range(25002)")
    repo = project(
        {"graphy.toml": flood + RULE.format("rare", "SELECT 'a.py' AS file"), "a.py": ""}
    )
    run, said = checked(repo)
    assert (len(run["results"]), run["results"][-1]["ruleId"]) == (25_000, "rare")
    (notice,) = run["invocations"][0]["toolExecutionNotifications"]
    assert "leaves out 3 of `flood`;" in said and notice["message"]["text"] in said
