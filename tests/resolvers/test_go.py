import pytest

from graphy_resolvers.languages.go import builds
from support import write_files

SHOP = "go+example.com/shop://"
CALLS = (
    "SELECT dst FROM adj WHERE edge_type = 'calls' AND origin = 'own' AND NOT implicit "
    "ORDER BY file, line, col"
)
LABELS = (
    "SELECT text, literal, reason FROM labels WHERE edge_type = 'calls' ORDER BY file, line, col"
)
OVERRIDES = (
    "SELECT src_repr, certainty FROM adj WHERE edge_type = 'overrides' AND origin = 'own' "
    "ORDER BY 1"
)
FAULTS = """
    SELECT id FROM nodes GROUP BY id HAVING count(*) > 1
    UNION ALL SELECT unnest([src, dst]) FROM adj
    WHERE src NOT IN (FROM nodes SELECT id) OR dst NOT IN (FROM nodes SELECT id)
"""


@pytest.fixture
def module_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("GOMODCACHE", raising=False)
    monkeypatch.setenv("GOPATH", str(tmp_path / "gopath"))
    return lambda files: write_files(tmp_path / "gopath/pkg/mod", files)


def test_ids_signatures_and_docs(project):
    repo = project({
        "go.mod": "module example.com/shop\n",
        "cart/cart.go": """
            package cart

            // Cart holds items.
            //go:generate stringer
            type Cart struct {
                Items []string
            }
            func Total(c *Cart) int {
                { type row struct{} }
                { type row struct{} }
            }
            func init() {}
            type _ int
            """,
        "cart/add.go": """
            package cart
            // Add adds.
            func (c *Cart) Add(
                item string,
            ) {}
            func init() {}
            type _ int""",
        "cart/cart_test.go": (
            "package cart_test\nfunc TestAdd() {}\nvar _ = func() { type row int }\n"
        ),
        "cart/more_test.go": "package cart_test\nvar _ = func() { type row int }\n",
        "cart/testdata/x.go": "package x\n",
        "tools/go.mod": "module example.com/shop/tools/v2\n",
        "tools/main.go": "package main\nfunc main() {}\n",
    })  # fmt: skip
    repo.eat()
    described = {
        id: rest for id, *rest in repo.select("SELECT id, signature, doc, is_test FROM nodes")
    }
    assert described[SHOP + "class/shop.cart.Cart"] == [
        "type Cart struct",
        "Cart holds items.",
        False,
    ]
    assert described[SHOP + "method/shop.cart.Cart.Add"] == [
        "func (c *Cart) Add(item string)",
        "Add adds.",
        False,
    ]
    assert described[SHOP + "func/shop.cart_test.TestAdd"] == ["func TestAdd()", None, True]
    assert described[SHOP + "module/shop.cart.testdata.x~go"] == [None, None, True]
    assert described.keys() >= {
        SHOP + "func/shop.cart.Total",
        SHOP + "var/shop.cart.Cart.Items",
        SHOP + "class/shop.cart.Total.row%232",
        SHOP + "func/shop.cart.init%23add~go",
        "go+example.com/shop/tools/v2://func/tools.main",
    }
    assert repo.select("SELECT file FROM files WHERE status <> 'ok'") == repo.select(FAULTS) == []


def test_labels_name_what_is_outside_or_gone(project):
    source = """
        package main
        import ("example.com/shop/lib"; "net/http"; "os"; "sync";
            "github.com/mattn/go-isatty"; "gopkg.in/yaml.v3")
        type Safe struct{ sync.Mutex }
        func main(s Safe, w http.ResponseWriter) {
            f, _ := os.Open("")
            f.Sync()
            w.Write(new(lib.Size() + 1))
            s.Lock()
            s.Gone()
            gone()
            isatty.IsTerminal(0)
            yaml.NewDecoder().Decode()
        }
        """
    repo = project(
        {"go.mod": "module example.com/shop", "main.go": source, "lib/lib.go": "package lib"}
    )
    repo.eat()
    assert repo.select(LABELS) == [
        ("os.Open", "os.Open", "stdlib"),
        ("f.Sync", "os.File.Sync", "stdlib"),
        ("w.Write", "net/http.ResponseWriter.Write", "stdlib"),
        ("new", "new", "builtin"),
        ("lib.Size", "example.com/shop/lib.Size", "not-exported"),
        ("s.Lock", "sync.Mutex.Lock", "stdlib"),
        ("s.Gone", "shop.Safe.Gone", "no-such-member"),
        ("gone", None, "undefined"),
        ("isatty.IsTerminal", "github.com/mattn/go-isatty.IsTerminal", "not-installed"),
        ("yaml.NewDecoder", "gopkg.in/yaml.v3.NewDecoder", "not-installed"),
        ("yaml.NewDecoder().Decode", None, "unknown-receiver"),
    ]


USER = """
    package main
    import "example.com/Web"
    type Page struct{}
    func (Page) Serve() {}
    func main() { web.New().Log().Print() }
    """
WEB = """
    package web
    import ("example.com/log"; "example.com/shop")
    type Handler interface{ Serve() }
    type Server struct{}
    func New() *Server { shop.Own(); return nil }
    func (*Server) Log() log.Logger
    """
LOG = "package log\ntype Logger struct{}\nfunc (Logger) Print() {}\n"
REACHED = [
    "go+example.com/Web://func/Web.New",
    "go+example.com/Web://method/Web.Server.Log",
    "go+example.com/log://method/log.Logger.Print",
]


def test_the_module_cache_gives_only_what_imports_lead_to(project, module_cache):
    module_cache({
        "example.com/!web@v1.2.0/go.mod": (
            "module example.com/Web\nrequire example.com/log v0.1.0\n"
        ),
        "example.com/!web@v1.2.0/web.go": WEB,
        "example.com/!web@v1.2.0/web_test.go": "package web",
        "example.com/!web@v1.2.0/web_plan9.go": "package web",
        "example.com/!web@v1.2.0/unused/unused.go": "package unused",
        "example.com/!web@v1.3.0/newer.go": "package web",
        "example.com/fork@v0.2.0/log.go": LOG,
    })  # fmt: skip
    manifest = (
        "module example.com/shop\nrequire example.com/Web v1.2.0\n"
        "replace example.com/log => example.com/fork v0.2.0"
    )
    repo = project(
        {"go.mod": manifest, "cmd/main.go": USER, "shop.go": "package shop\nfunc Own() {}\n"}
    )
    repo.eat()
    assert repo.files("ring") == ["log.go", "web.go"]
    assert repo.column(CALLS) == REACHED
    assert repo.select(OVERRIDES) == [("shop.cmd.Page.Serve", "sure")]
    assert (
        repo.select(f"SELECT dst FROM adj WHERE origin = 'ring' AND dst LIKE '{SHOP}%'")
        == repo.select(FAULTS)
        == []
    )
    repo.eat(ring="direct")
    assert repo.files("ring") == ["web.go"]
    assert ("web.New().Log().Print", "example.com/log.Logger.Print", "outside-ring") in repo.select(
        LABELS
    )


def test_vendored_code_is_the_ring(project):
    repo = project({
        "go.mod": "module example.com/shop\n",
        "main.go": USER,
        "vendor/modules.txt": (
            "# example.com/Web v1.2.0\nexample.com/Web\n# example.com/log v0.1.0\n"
        ),
        "vendor/example.com/Web/web.go": WEB,
        "vendor/example.com/log/log.go": LOG,
        "vendor/example.com/unused/unused.go": "package unused",
        "sales/vendor/vendor.go": "package vendor",
    })  # fmt: skip
    repo.eat()
    assert repo.files() == ["main.go", "sales/vendor/vendor.go"]
    assert repo.column(CALLS) == REACHED
    assert repo.column("SELECT version FROM shards WHERE origin = 'ring' ORDER BY corpus") == [
        "v1.2.0",
        "v0.1.0",
    ]
    repo.write("vendor/example.com/log/log.go", LOG.replace("Print", "Say"))
    repo.eat()
    assert repo.column(CALLS) == REACHED[:2]


def test_modules_beside_the_repo_are_the_ring(project, tmp_path):
    write_files(
        tmp_path, {"web/go.mod": "module example.com/Web", "web/web.go": WEB, "log/log.go": LOG}
    )
    workspace = "use .\nuse ../web\nreplace example.com/log => ../log\n"
    repo = project({"go.mod": "module example.com/shop\n", "go.work": workspace, "main.go": USER})
    repo.eat()
    assert repo.column(CALLS) == REACHED


def test_broken_source_keeps_what_can_be_read(project):
    repo = project({
        "go.mod": "require (\nreplace =>\n\"",
        "half.go": "package p\nfunc Whole() { Other() }\nfunc (x *) Half( {\n\tif a. {\n",
        "circles.go": """
            package p
            type A B
            type B A
            type C = C
            type D struct{ D; *E[D] }
            type E[T T] struct{ *E[E[T]] }
            type I interface{ I; M(I) }
            func (D) M(I) {}
            var x, y = y, x
            func Other() { var a A; a.M(); x.M(); D{}.Gone(); for v := range a { v[0]() } }
            """,
        "empty.go": "",
    })  # fmt: skip
    repo.eat()
    assert repo.select("SELECT file, status FROM files WHERE status <> 'ok'") == [
        ("half.go", "partial")
    ]
    assert repo.column(CALLS) == ["go://func/p.Other"]
    assert repo.select(FAULTS) == []


def test_names_are_taken_as_go_prints_them_and_a_missing_module_has_its_remedy(
    project, module_cache
):
    repo = project({
        "go.mod": "module example.com/shop/v2\n",
        "cart/cart.go": "package cart\ntype Cart struct{}\nfunc (*Cart) Add() {}\n",
        "main.go": 'package main\nimport ("example.com/shop/v2/cart"; "example.com/gone")\n'
        "func main() { new(cart.Cart).Add() }\n",
        "tool.py": "import os\n",
    })  # fmt: skip
    assert (
        "Not installed: example.com/gone; `go mod download` brings the sources for Go\n"
        in repo.run("eat").stdout
    )
    for symbol in ("example.com/shop/v2/cart.(*Cart).Add", "example.com/shop/v2/cart"):
        assert "shop.main" in [row["dotted"] for row in repo.open().blast(symbol).rows]


def test_edits_equal_a_cold_build(project):
    api = "package api\ntype Store interface { Get() int }\n"
    repo = project({
        "go.mod": "module example.com/shop\n",
        "api/api.go": api,
        "mem/mem.go": "package mem\ntype Mem struct{}\nfunc New() *Mem { return nil }\n",
        "mem/get.go": "package mem\nfunc (*Mem) Get() int { return 0 }\n",
        "main.go": 'package main\nimport "example.com/shop/mem"\nfunc main() { mem.New().Get() }\n',
    })  # fmt: skip
    repo.eat()
    satisfied = [("shop.mem.Mem.Get", "sure")]
    assert repo.select(OVERRIDES) == satisfied
    repo.write("mem/get.go", "package mem\n\nfunc (*Mem) Get() int { return 1 }\n")
    assert repo.eat().rebound == {"mem/get.go"}
    for path, text, overrides in (
        ("api/api.go", api.replace("int }", "string }"), []),
        ("api/api.go", api.replace("int }", "int; Close() }"), []),
        (
            "mem/close.go",
            "package mem\nfunc (Mem) Close() {}\n",
            [("shop.mem.Mem.Close", "sure"), *satisfied],
        ),
    ):
        repo.write(path, text)
        repo.eat()
        assert repo.select(OVERRIDES) == overrides
    repo.remove("mem/get.go")
    repo.write("mem/get_windows.go", "package mem\nfunc (*Mem) Get() int { return 2 }\n")
    repo.write(
        "mem/mem_linux.go", "package mem\nfunc (*Mem) Get() int { return 3 }\ntype Mem struct{}\n"
    )
    repo.eat()
    assert repo.rows() == repo.rows_from_scratch()
    assert repo.select(FAULTS) == []


@pytest.mark.parametrize(
    ("file", "written", "is_usual", "needs"),
    [
        ("linux.go", "", True, "linux"),
        ("a_windows_arm64_test.go", "", False, "arm64"),
        ("a.go", "!(linux || darwin) && unix", False, "freebsd"),
        ("a.go", "go1.21 && !purego", True, "linux"),
        ("a_darwin.go", "debug || trace", False, "debug"),
    ],
)
def test_build_constraints(file, written, is_usual, needs):
    constraint = builds.constraint(file, written)
    assert builds.holds(constraint, builds.USUAL) == is_usual
    assert needs in builds.nearest(constraint)
