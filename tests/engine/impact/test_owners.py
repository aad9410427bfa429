"""CODEOWNERS: the view, and the owners that a diff reaches."""

CODEOWNERS = r"""
    # Everything else
    *                 @all
    *.js              @js @org/web #A comment
    /build/logs/      logs@example.com
    docs/*            @docs
    apps/             @apps
    /apps/free
    **/deep/x.txt     @deep
    my\ notes/        @spaces
    /pages/\[id\]/    @pages
    /CASE/            @case
    !a.js             @negated
    *.[ch]            @range
    \#hash            @hash
    *.md              nobody
"""
OWNED = {
    "a.js": "@js @org/web",
    ".hidden/b.js": "@js @org/web",
    "build/logs/old/a.js": "logs@example.com",
    "src/build/logs/a.txt": "@all",
    "docs/a.md": "@docs",
    "docs/more/a.md": "@all",
    "src/docs/a.md": "@all",
    "src/apps/a.txt": "@apps",
    "lib/apps": "@all",
    "apps/free/a.txt": None,
    "apps/freer.txt": "@apps",
    "a/deep/x.txt": "@deep",
    "my notes/a.txt": "@spaces",
    "pages/[id]/a.txt": "@pages",
    "case/a.txt": "@all",
    "a.c": "@all",
    "#hash": "@all",
}
SHOP = {
    "tax.py": "def rate(): return 19\n",
    "cart.py": "from tax import rate\ndef total(): return rate()\n",
    "CODEOWNERS": "tax.py @shop/tax\ncart.py @shop/cart\n*.md @shop/docs\n",
}


def test_the_view_follows_the_rules_of_github(project):
    repo = project(dict.fromkeys(OWNED, "") | {".github/CODEOWNERS": CODEOWNERS})
    repo.commit()
    repo.eat(ring="none")
    query = "SELECT file, string_agg(owner, ' ' ORDER BY owner) FROM owners GROUP BY 1"
    found = dict(repo.select(query))
    assert {file: found.get(file) for file in OWNED} == OWNED


def test_the_first_place_counts_and_an_open_estate_follows_edits(project):
    repo = project({"a.py": ""})
    repo.eat(ring="none")
    estate = repo.open()

    def owners():
        return [row["owner"] for row in estate.sql("FROM owners WHERE file = 'a.py'").rows]

    assert owners() == []
    for place, content, expected in (
        ("docs/CODEOWNERS", b"* @docs", ["@docs"]),
        ("CODEOWNERS", b"\xef\xbb\xbf*\t@root\r\n", ["@root"]),
        ("CODEOWNERS", "* @wide\n".encode("utf-16"), ["@wide"]),
        (".github/CODEOWNERS", b"", []),
    ):
        repo.write(place, content)
        assert owners() == expected


def test_a_diff_names_the_owners_that_it_reaches(project):
    repo = project(SHOP)
    repo.commit()
    repo.eat(ring="none")
    repo.write("notes.md", "")
    assert "  @shop/docs  1 changed file" in repo.run("blast", "--diff").stdout
    repo.remove("notes.md")
    repo.write("tax.py", "def rate(): return 7\n")
    assert repo.json("blast", "--diff")["owners"] == [
        {"owner": "@shop/tax", "changed_files": 1, "dependents": 0, "uncertain": 0},
        {"owner": "@shop/cart", "changed_files": 0, "dependents": 2, "uncertain": 0},
    ]
    markdown = repo.run("blast", "--diff", "--format", "markdown").stdout
    assert "| `@shop/cart` | 2 dependents |" in markdown


def test_a_member_has_its_own_file_or_that_of_its_checkout(project):
    tenant = project(
        {
            "graphy.toml": 'repos = ["tax", "mono/cart"]',
            "tax/pyproject.toml": '[project]\nname = "tax"\n',
            "tax/tax.py": SHOP["tax.py"],
            "tax/CODEOWNERS": "/tax.py @tax",
            "mono/cart/cart.py": SHOP["cart.py"],
            "mono/CODEOWNERS": "/cart/ @cart",
        }
    )
    tenant.commit("tax")
    tenant.commit("mono")
    tenant.eat(ring="none")
    query = "SELECT repo, file, owner FROM files JOIN owners USING (repo, file) ORDER BY 1"
    assert tenant.select(query) == [("cart", "cart.py", "@cart"), ("tax", "tax.py", "@tax")]
    tenant.write("tax/tax.py", "def rate(): return 7\n")
    assert [row["owner"] for row in tenant.json("blast", "--diff")["owners"]] == ["@tax", "@cart"]
