from support import ids

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
<ItemGroup>{}</ItemGroup></Project>"""
NEEDS = '<ProjectReference Include="..\\Shop\\Shop.csproj" /><PackageReference Include="xunit" />'
TAX = """namespace Shop.Billing;
public partial class Tax {
  /// <summary>The rate for an <paramref name="amount"/>.</summary>
  [Obsolete] public int Rate(int amount) { return 1; }
  public int Rate(ref List<string> table, params int[] keys) => 2;
  public int Limit { get; set; }
  public int this[int at] => 0;
  public static Tax operator +(Tax a, Tax b) => a;
}
public class Tax<T> : IDisposable { void IDisposable.Dispose() { void Local() {} } }
"""
CART = """using Shop.Billing;
namespace Shop;
public class Cart {
  public int Total() => new Tax().Rate(1);
  void Show(string text) { Console.WriteLine(text.Trim()); File.Delete(text); Mail.Send(); }
}
"""
SHOP = {
    "Shop/Shop.csproj": PROJECT.format(""),
    "Shop/Billing/Tax.cs": TAX,
    "Shop/Cart.cs": CART,
    "Shop/Mail.cs": "namespace Shop;\npublic class Mail { public static void Send() {} }\n",
    "Checks/Shop.Tests.csproj": PROJECT.format(NEEDS),
    "Checks/Totals.cs": """using Xunit;
        namespace Shop.Tests;
        public class Totals { [Fact] public void Adds()
            => Assert.Equal(1, new Cart().Total()); }""",
}


def test_ids_imports_and_labels(project):
    repo = project(SHOP)
    repo.eat()
    assert {
        each.removeprefix("nuget+Shop://")
        for each in repo.column("SELECT id FROM nodes WHERE file LIKE '%Tax.cs'")
    } == {
        "module/Billing.Tax~cs",
        "class/Shop.Billing.Tax",
        "method/Shop.Billing.Tax.Rate(int)",
        "method/Shop.Billing.Tax.Rate(ref%20List<string>,int[])",
        "method/Shop.Billing.Tax.Limit",
        "method/Shop.Billing.Tax.this(int)",
        "method/Shop.Billing.Tax.op_Addition(Tax,Tax)",
        "class/Shop.Billing.Tax%231",
        "method/Shop.Billing.Tax%231.Dispose%23IDisposable()",
        "func/Shop.Billing.Tax%231.Dispose%23IDisposable().Local()",
    }
    (rate,) = repo.open().explain("Tax.Rate(int)").rows
    assert (rate["signature"], rate["doc"]) == (
        "public int Rate(int amount)",
        "The rate for an amount.",
    )
    assert repo.column("SELECT DISTINCT file FROM nodes WHERE is_test") == ["Checks/Totals.cs"]
    assert set(repo.column("SELECT dst FROM adj WHERE edge_type = 'imports'")) == {
        "nuget+Shop://class/Shop.Billing.Tax",
        "nuget+Shop://module/Billing.Tax~cs",
    }
    assert set(
        repo.select("SELECT literal, reason FROM labels WHERE edge_type IN ('calls', 'decorates')")
    ) == {
        ("System.Console.WriteLine", "stdlib"),
        ("System.String.Trim", "stdlib"),
        ("System.IO.File.Delete", "stdlib"),
        ("System.ObsoleteAttribute", "stdlib"),
        ("Xunit.Fact", "compiled"),
        ("Xunit.Assert.Equal", "compiled"),
    }
    assert "nuget+Shop.Tests://method/Shop.Tests.Totals.Adds()" in ids(
        repo.open().blast("Tax.Rate(int)")
    )


def test_updates_equal_cold_builds_and_what_is_gone_becomes_a_label(project):
    repo = project(SHOP)
    repo.eat()
    repo.write("Shop/Billing/Tax.cs", TAX.replace("return 1", "return 7"))
    assert repo.eat().rebound == {"Shop/Billing/Tax.cs"}
    repo.write("Shop/Billing/Tax.cs", TAX.replace("int amount", "long amount"))
    repo.eat()
    repo.write(
        "Shop/More.cs",
        "namespace Shop.Billing; partial class Tax { public int Rate(int part) => 3; }",
    )
    repo.eat()
    repo.remove("Shop/Mail.cs")
    repo.write(
        "Shop/Post/Mail.cs", "namespace Post; public class Mail { public static void Send() {} }"
    )
    repo.eat()
    assert repo.rows() == repo.rows_from_scratch()
    assert repo.select("SELECT name, reason FROM labels WHERE name = 'Mail'") == [
        ("Mail", "undefined")
    ]
    repo.write("Shop/Shop.csproj", PROJECT.format('<Using Include="Post" />'))
    repo.eat()
    repo.write(
        "Shop/Cart.cs", CART.replace("Total", "Sum").replace("using", "using Shop.Gone; using")
    )
    repo.eat()
    rows = repo.rows()
    assert rows == repo.rows_from_scratch()
    assert len({node["id"] for node in rows["nodes"]}) == len(rows["nodes"])
    unsettled = "SELECT name, reason FROM labels WHERE reason NOT IN ('stdlib', 'compiled')"
    assert set(repo.select(unsettled)) == {("Gone", "not-exported"), ("Total", "no-such-member")}


def test_broken_files_shared_files_and_tables(project):
    repo = project(
        {
            "a/App.csproj": PROJECT.format('<Compile Include="..\\shared\\*.cs" />'),
            "a/Half.cs": "class Half { void A() { Shared.Go(); } void B( { if (\n#if X\n",
            "a/Store.cs": """using System.ComponentModel.DataAnnotations.Schema;
                [Table("orders")] class Order {}
                class Store { string All(int id) => $"SELECT * FROM orders WHERE id = {id}";
                  string s = "from orders"; }""",
            "b/App.csproj": "<Project><Broken",
            "b/Loop.cs": """class A : B { A a = b; } class B : A, C<B> {}
                class C<T> : C<C<T>> where T : T { void M(T t) => t.M(new A().a); }""",
            "shared/Shared.cs": (
                "class Shared { public static void Go() => new List<Store>()[0].ToString(); }"
            ),
            "schema.sql": "CREATE TABLE orders (id int);",
        }
    )
    assert any("b/App.csproj cannot be parsed" in each for each in repo.eat().problems)
    assert repo.select("SELECT file, status FROM files WHERE status <> 'ok'") == [
        ("a/Half.cs", "partial")
    ]
    assert set(repo.column("SELECT corpus FROM nodes WHERE language = 'csharp'")) == {
        "nuget+App",
        "nuget+App@b",
        "nuget",
    }
    assert repo.column(
        "SELECT file FROM adj WHERE dst = 'nuget://method/Shared.Go()' AND edge_type = 'calls'"
    ) == ["a/Half.cs"]
    assert sorted(repo.column("SELECT src_repr FROM adj WHERE rule = 'bridge'")) == [
        "Order",
        "Store.All(int)",
    ]


def test_a_reference_with_wildcards_means_the_projects_that_it_matches(project):
    files = {
        "App/App.csproj": PROJECT.format(r'<ProjectReference Include="..\plugins\**\*.csproj" />'),
        "App/Run.cs": "class Run { void Go() { Near.Do(); Far.Do(); } }",
    }
    for folder, name in (("Plugins/Near", "Near"), ("Far", "Far")):
        files[f"{folder}/{name}.csproj"] = PROJECT.format("")
        files[f"{folder}/A.cs"] = f"public class {name} {{ public static void Do() {{}} }}"
    repo = project(files)
    repo.eat()
    called = repo.column("SELECT dst FROM adj WHERE edge_type = 'calls'")
    assert called == ["nuget+Near://method/Near.Do()"]
