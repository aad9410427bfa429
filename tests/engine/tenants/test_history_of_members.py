"""A tenant's history is that of its members."""

TOUCHES = """
    SELECT c.repo, n.repo, n.name, count(*)
    FROM commits c JOIN links l ON l.src = c.id JOIN nodes n ON n.id = l.dst
    WHERE n.kind = 'func' GROUP BY ALL ORDER BY ALL
"""


def test_commits_touch_the_definitions_of_their_own_member(project):
    tenant = project(
        {
            "graphy.toml": 'repos = ["tax", "mono/apps/*", "plain"]',
            "tax/main.py": "def rate(): return 19\n",
            "mono/apps/cart/main.py": "def total(): return 1\n",
            "mono/apps/pay/main.py": "def pay(): return 1\n",
            "plain/main.py": "def outside_git(): ...\n",
        }
    )
    tenant.commit("tax")
    tenant.commit("mono")
    tenant.eat(ring="none")
    assert tenant.select("SELECT repo FROM commits ORDER BY 1") == [("mono",), ("tax",)]

    tenant.write("tax/main.py", "def rate(): return 7\n")
    tenant.commit("tax")
    tenant.write("mono/apps/pay/main.py", "def pay(): return 2\n")
    tenant.commit("mono")
    assert tenant.select(TOUCHES) == [
        ("mono", "cart", "total", 1),
        ("mono", "pay", "pay", 2),
        ("tax", "tax", "rate", 2),
    ]
    result = tenant.json("history", "--symbol", "rate")
    assert ([row["repo"] for row in result["rows"]], result["partial"]) == (["tax", "tax"], "")
    assert " in tax " in tenant.run("history", "--symbol", "rate").stdout

    tenant.git("pack-refs", "--all", cwd="tax")
    tenant.commit("tax")
    assert tenant.json("history")["commits"] == 5


def test_clones_share_their_commits_and_a_shallow_one_is_named(project):
    tenant = project({"graphy.toml": 'repos = ["tax", "copy"]', "tax/main.py": "def rate(): ...\n"})
    tenant.commit("tax")
    tenant.commit("tax")
    tenant.git("clone", "-q", "--depth=1", (tenant.root / "tax").as_uri(), "copy")
    tenant.eat(ring="none")
    result = tenant.json("history")
    assert result["commits"] == 2
    assert result["partial"].startswith("in copy, this clone is shallow")
    assert tenant.column("SELECT count(*) FROM nodes WHERE kind = 'commit'") == [2]
