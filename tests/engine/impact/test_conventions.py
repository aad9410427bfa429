"""Tests in compiled languages are found, chosen, and spelled as their runners take them."""

import pytest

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


def arguments_after(project, files, edits, *flags):
    repo = project(files)
    repo.commit()
    repo.eat(ring="none")
    for file, (old, new) in edits.items():
        repo.write(file, files[file].replace(old, new))
    return repo.run("blast", "--diff", "--format", "args", *flags)


GO_EDIT = {"tax/tax.go": ("1", "2")}


def test_the_runner_is_the_one_whose_tests_are_chosen(project):
    assert arguments_after(project, FILES, GO_EDIT).stdout.split() == ["-run=^(TestRate)$", "./tax"]


@pytest.mark.parametrize(
    ("more", "edits"),
    [({}, {"src/tax.rs": ("rust_rate() {}", "rust_rate() { 1; }")}), ({"test_a.py": "def test_a(): ...\n"}, {})],
    ids=["two have tests to run", "the default has none"],
)  # fmt: skip
def test_where_the_runner_is_in_doubt_nothing_is_printed(project, more, edits):
    done = arguments_after(project, FILES | more, GO_EDIT | edits)
    assert (done.returncode, done.stdout) == (2, "") and "--runner" in done.stderr


def test_a_fixture_with_arguments_is_matched_by_its_class(project):
    test = 'using NUnit.Framework; namespace Shop; [TestFixture("x")] public class TaxTests { [Test] public void Rate() { Tax.NetRate(); } }'
    files = FILES | {"net/TaxTests.cs": test}
    done = arguments_after(project, files, {"net/Tax.cs": ("() {}", "() { return; }")})
    assert done.stdout.split() == ["--filter", "FullyQualifiedName~Shop.TaxTests"]


TAX = "core/src/main/java/p/Tax.java"
JAVA = {TAX: "package p; public class Tax { public static int rate() { return 1; } }"}


def junit(name, members):
    imports = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.ParameterizedTest; import org.junit.jupiter.params.provider.MethodSource;"
    return {
        f"core/src/test/java/p/{name}.java": f"package p; {imports}\nclass {name} {{\n{members}\n}}"
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (junit("TaxIT", "@Test void rate() { Tax.rate(); }"), "-Dit.test=p.TaxIT#rate"),
        (junit("TaxTest", "static int rates() { return Tax.rate(); }\n@ParameterizedTest @MethodSource void rates(int n) {}"), "-Dtest=p.TaxTest#rates"),
        (junit("Rows", "static int all() { return Tax.rate(); }") | junit("TaxTest", '@ParameterizedTest @MethodSource("p.Rows#all") void each(int n) {}'), "-Dtest=p.TaxTest#each"),
        (junit("TillTest", "@Test void pay() { new Till().pay(); }") | {"core/src/main/kotlin/p/Shop.kt": "package p\nclass Till { fun pay() = Tax.rate() }"}, "-Dtest=p.TillTest#pay"),
    ],
    ids=["integration", "a factory of the same name", "a factory elsewhere", "through Kotlin"],
)  # fmt: skip
def test_maven_is_told_of_each_test_in_its_phase(project, files, expected):
    done = arguments_after(project, {"pom.xml": "<project/>"} | JAVA | files, {TAX: ("1", "2")})
    assert expected in done.stdout.split()


@pytest.mark.parametrize(
    "files",
    [
        {"pom.xml": "<project/>", "core/src/test/kotlin/p/TillTest.kt": "class TillTest"},
        {"settings.gradle": "include 'core', 'web'", "web/src/test/java/q/WebTest.java": "package q; class WebTest { @org.junit.Test void up() {} }"},
    ],
    ids=["tests in Kotlin", "a subproject with no match"],
)  # fmt: skip
def test_a_build_runs_whole_where_a_filter_would_miss_tests_or_fail(project, files):
    files = JAVA | junit("TaxTest", "@Test void rate() { Tax.rate(); }") | files
    done = arguments_after(project, files, {TAX: ("1", "2")})
    assert (done.returncode, done.stdout) == (0, "") and "runs all tests" in done.stderr


@pytest.mark.parametrize("left", ["package tax\nfunc initial() { rate = 1 }\n", None])
def test_the_loss_of_a_function_that_ran_unasked_concerns_the_tests_that_loaded_it(project, left):
    files = {name: text for name, text in FILES.items() if "go" in name.split(".")}
    repo = project(files | {"tax/start.go": "package tax\nfunc init() { rate = 1 }\n"})
    repo.commit()
    repo.eat(ring="none")
    repo.remove("tax/start.go")
    if left:
        repo.write("tax/start.go", left)
    assert repo.open().tests(diff="HEAD").total == 2
