"""The tests of Go, Rust and C# are found, chosen, and spelled as their runners take them."""

FILES = {
    "go.mod": "module example.com/shop\n",
    "tax/tax.go": "package tax\nfunc GoRate() int { return 1 }\n",
    "tax/tax_test.go": 'package tax\nimport "testing"\nfunc TestRate(t *testing.T) { GoRate() }\nfunc TestOther(t *testing.T) {}\nfunc Testify() { GoRate() }\n',
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod tax;\n",
    "src/tax.rs": "pub fn rust_rate() {}\n#[cfg(test)]\nmod tests {\n#[test]\nfn rate() { super::rust_rate(); }\n#[test]\nfn other() {}\n}\n",
    "net/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>',
    "net/Tax.cs": "namespace Shop; public class Tax { public static void NetRate() {} }",
    "net/TaxTests.cs": "using Xunit; namespace Shop; public class TaxTests { [Fact] public void Rate() { Tax.NetRate(); } [Fact] public void Other() {} }",
}


def test_each_runner_is_given_only_the_tests_that_reach_a_change(project):
    repo = project(FILES)
    repo.eat(ring="none")
    symbols = ("GoRate", "rust_rate", "NetRate")
    assert repo.open().tests(*symbols, tier="reached").suite == 6
    asked = ("blast", *symbols, "--tier", "reached", "--format", "args", "--runner")
    assert {name: repo.run(*asked, name).stdout.split() for name in ("go", "cargo", "dotnet")} == {
        "go": ["-run=^(TestRate)$", "./tax"],
        "cargo": ["--", "tax::tests::rate"],
        "dotnet": ["--filter", "FullyQualifiedName~Shop.TaxTests.Rate"],
    }
    refusal = repo.run(*asked, "nose")
    assert refusal.returncode == 2 and "gradle" in refusal.stderr
