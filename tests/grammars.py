"""What `grown_projects.py` grows in each language: mostly the forms that reach across files."""

from grown_projects import PROBES_OF_A_KIND, Language

_TYPES = ["Alpha", "Beta", "Gamma"]
_FACES = ["Runner", "Stopper"]


def _each(template, names):
    return "".join(template.format(name) + "\n" for name in names)


def _repeated(line, count):
    return "\n".join([line] * count)


GO = Language(
    rules={
        "name": _TYPES,
        "face": _FACES,
        "func": ["Make", "Load"],
        "method": ["Run", "Stop", "next"],
        "from": ["", "", "", "cart.", "tax.", "dep."],
        "type": ["$from$name", "*$from$name", "$name", "$from$face"],
        "star": ["", "*"],
        "result": ["", "$name", "$name", "$type"],
        "item": [
            "type $name struct {\n$type\nField $type\n}",
            "type $name struct {\n$type\n$type\n}",
            "type $name struct{}\nfunc (r $name) $method() {}",
            "type $name = $type",
            "type $name $type",
            "type $face interface { $method() $result }",
            "type $face interface {\n$from$face\n$method()\n}",
            "func (r $star$name) $method() $result { r.$method(); panic(0) }",
            "func (r $star$name) $method() $result { panic(0) }",
            "func $func() $type { panic(0) }",
            "func $func[T $from$face](x T) T { x.$method(); return x }",
            "var $func = $from$func",
            "var Shared = $from$func()",
            "func init() { $func() }",
        ],
        "fields": ["$field $type", "$type\n$field $type"],
        "field": ["Field", "Field", "Other"],
        "types": [
            _each("type {} struct {{\n$fields\n}}", _TYPES)
            + _each("type {} interface {{ $method() $result }}", _FACES)
        ],
        "code": [
            _each("func (r $star{}) $method() $result {{ panic(0) }}", 2 * _TYPES)
            + _each("func {}() $type {{ panic(0) }}", ["Make", "Load"])
        ],
        "use": [
            "$from$func().$method().$method()",
            "new($from$name).$method().$method()",
            "new($from$name).Field.$method()",
            "$fromShared.$method()",
            "any(0).($from$face).$method()",
        ],
        "uses": ["func _() {\n$use\n}"],
        "imports": [
            'import (\n$dot"example.com/shop/cart"\n"example.com/shop/tax"\n"example.org/dep"\n)'
        ],
        "dot": ["", "", ". "],
        "module": ["example.com/shop", "example.com/shop", "example.com/shop", "example.com/other"],
        "build": ["", "", "", "", "//go:build windows\n\n", "//go:build ignore\n\n"],
        "cart": ["cart", "cart", "cart", "basket"],
        "tested": ["cart", "cart_test"],
        "replace": ["", "replace example.org/dep => ./dep\n", "replace example.org/dep => ./tax\n"],
        "used": ["./dep", "./tax"],
    },
    sources={
        "main.go": "$build\npackage main\n$imports\n$types\n$code",
        "cart/a.go": "package cart\n$imports\n$types",
        "cart/b.go": "package cart\n$imports\n$code",
        "cart/b_windows.go": "package $cart\n$imports",
        "cart/a_test.go": "package $tested\n$imports",
        "tax/a.go": "package tax\n$imports\n$types",
        "tax/b.go": "$build\npackage tax\n$imports\n$code",
        "dep/a.go": "package dep\n$types\n$code",
        "vendor/example.org/dep/a.go": "package dep\n$types\n$code",
    },
    probes={
        "cart/p{}.go": "package cart\n$imports\n$uses",
        "p{}.go": "package main\n$imports\n$uses",
    },
    others={
        "go.mod": "module $module\ngo 1.22\nrequire example.org/dep v1.0.0\n$replace",
        "dep/go.mod": "module example.org/dep\ngo 1.22\n",
        "go.work": "go 1.22\nuse .\nuse $used\n",
        "vendor/modules.txt": "# example.org/dep v1.0.0\n## explicit\nexample.org/dep\n",
    },
)

JAVA = Language(
    rules={
        "name": _TYPES,
        "face": _FACES,
        "method": ["run", "stop"],
        "func": ["make", "load"],
        "digit": list("0123456789"),
        "package": ["shop", "tax"],
        "type": ["$name", "$name", "$name", "$name", "$face", "$package.$name", "$name.Inner"],
        "parameter": ["", "", "", "", "int a", "long a", "$type a", "$type... a", "Object a"],
        "argument": ["", "", "", "1", "new $name()", "null"],
        "access": ["public", "public", "public", "public", "", "private"],
        "member": [
            "$access $type $method($parameter) { return $method($argument); }",
            "$access $type $method($parameter) { return null; }",
            "$access static $type $func($parameter) { return null; }",
            "$access $type field;",
            "$access static class Inner extends $name { $type $method() { return field; } }",
            "<T extends $face> T $method(T a) { return a.$method(); }",
        ],
        "bases": ["", "extends $name", "implements $face", "extends $name implements $face"],
        "item": [
            "public class $name $bases {\n$member\n$member\n$member\n}",
            "public class $name $bases {\n$member\n$member\n$member\n}",
            "public interface $face { $type $method($parameter); }",
            "interface $face extends $face { default $type $method() { return null; } }",
            "record $name($type $method) implements $face {}",
        ],
        "body": ["$bases {\n$member\n$member\n$member\n$member\n$member\n}"],
        "faces": [_each("public interface {} {{ $type $method($parameter); }}", _FACES)],
        "use": [
            "new $name().$method($argument).$method($argument);",
            "$name.$func($argument).field.$method($argument);",
            "$func($argument).$method($argument);",
            "(($face) null).$method($argument);",
            "new $face() { public $type $method() { return null; } };",
        ],
        "uses": ["class User$digit$digit$digit $bases { void use() { $use } }"],
        "import": [
            "import $package.*;",
            "import $package.*;",
            "import $package.$name;",
            "import static $package.$name.*;",
            "import static $package.$name.$func;",
        ],
        "imports": ["$import\n$import\n$import"],
        "artifact": ["lib", "app", "core"],
        "needs": [
            "<dependency><groupId>g</groupId><artifactId>$artifact</artifactId></dependency>",
            "",
        ],
        "pom": [
            "<groupId>g</groupId><artifactId>$artifact</artifactId><dependencies>$needs</dependencies>"
        ],
    },
    sources={
        "app/src/main/java/shop/Alpha.java": "package shop;\n$imports\npublic class Alpha $body",
        "app/src/main/java/shop/Beta.java": (
            "package shop;\n$imports\npublic class Beta $body\n$faces"
        ),
        "app/src/test/java/shop/Gamma.java": "package shop;\n$imports\npublic class Gamma $body",
        "lib/src/main/java/tax/Alpha.java": (
            "package tax;\n$imports\npublic class Alpha $body\n$faces"
        ),
        "lib/src/main/java/tax/Beta.java": "package tax;\n$imports\npublic class Beta $body",
        "lib/src/main/java/tax/Gamma.java": "package tax;\n$imports\npublic class Gamma $body",
        "Loose.java": "package $package;\n$imports",
    },
    probes={
        "app/src/main/java/shop/P{}.java": "package shop;\n$imports\n$uses",
        "lib/src/main/java/tax/P{}.java": "package tax;\n$imports\n$uses",
    },
    others={
        "app/pom.xml": (
            "<project><artifactId>app</artifactId><dependencies>$needs</dependencies></project>"
        ),
        "lib/pom.xml": "<project>$pom</project>",
        "settings.gradle": "rootProject.name = '$artifact'\ninclude 'lib'\n",
        "build.gradle": "dependencies { implementation project(':$artifact') }\n",
    },
)

_PROBE_MODULES = " ".join(f"mod p{number};" for number in range(PROBES_OF_A_KIND))
RUST = Language(
    rules={
        "name": _TYPES,
        "face": _FACES,
        "method": ["run", "stop"],
        "func": ["make", "load"],
        "mod": ["a", "b", "c"],
        "path": ["crate", "crate", "super", "crate::$mod", "crate::a::c", "$mod", "dep", "shop"],
        "from": ["", "", "", "$path::"],
        "type": ["$from$name", "$name", "Box<$name>", "Box<dyn $from$face>"],
        "pub": ["pub", "pub", "pub", "pub(crate)", ""],
        "body": ["fn $method(&self) -> $type { self.$method() }"],
        "item": [
            "$pub struct $name { pub field: $type }",
            "$pub struct $name { pub field: $type }",
            "$pub type $name = $type;",
            "$pub trait $face { $body }",
            "$pub trait $face: $from$face { fn $method(&self) -> Self; }",
            "impl $from$name { pub $body pub fn $func() -> Self { todo!() } }",
            "impl $from$name { pub $body }",
            "impl $from$face for $from$name { $body }",
            "impl<T: $face> $from$face for T { $body }",
            (
                "impl std::ops::Deref for $name { type Target = $type; "
                "fn deref(&self) -> &$name { todo!() } }"
            ),
            "impl From<$name> for $name { fn from(x: $name) -> Self { todo!() } }",
            "$pub fn $func() -> $type { todo!() }",
            "$pub mod $mod { $import pub fn $func() -> $type { todo!() } }",
            "#[macro_export] macro_rules! $func { () => {} }",
            "$import",
        ],
        "types": [
            _each("pub struct {} {{ pub field: $type }}", _TYPES)
            + _each("pub trait {} {{ $body }}", _FACES)
        ],
        "impl": [
            "impl $name { pub $body }",
            "impl $name { pub fn $func() -> Self { todo!() } }",
            "impl $face for $name { $body }",
        ],
        "code": ["$impl\n$impl\n$impl\n$impl\npub fn $func() -> $type { todo!() }"],
        "use": [
            "$from$func().$method().$method();",
            "$from$name::$func().field.$method();",
            "{ let x: $type = todo!(); x.$method().$method(); }",
            "{ let x: $name = $func().into(); $from$face::$method(&x); }",
            "$func!();",
        ],
        "uses": ["fn uses() {\n$use\n}"],
        "import": [
            "$pub use $path::*;",
            "$pub use $path::*;",
            "$pub use $path::{$name, $face};",
            "$pub use $path::$name as $name;",
        ],
        "imports": ["$import\n$import\n$import"],
        "mark": ["", "", "", "", "#[cfg(test)]", '#[path = "b.rs"]', "// "],
        "mods": ["$pub mod a;\n$pub mod b;\n$mark $pub mod c;"],
        "crate": ["shop", "shop", "store"],
        "dep": ['dep = { path = "dep" }', 'dep = "1"', 'other = { path = "dep", package = "dep" }'],
        "lib": ["", "", '[lib]\npath = "src/b.rs"'],
    },
    sources={
        "src/lib.rs": f"{_PROBE_MODULES}\n$mods\npub use a::*;\npub use b::*;\n$import",
        "src/main.rs": "$mark mod $mod;\n$imports",
        "src/a.rs": "$mark pub mod c;\n$import\n$types",
        "src/a/c.rs": "use super::*;\n$import\n$code",
        "src/b.rs": "use crate::*;\n$import\n$code",
        "src/c/mod.rs": "$imports",
        "tests/api.rs": "use shop::*;\n$imports",
        "dep/src/lib.rs": "$mark pub mod a;\npub use a::*;",
        "dep/src/a.rs": "$import\n$types\n$code",
        "vendor/dep/src/lib.rs": "$types\n$code",
    },
    probes={
        "src/p{}.rs": "use crate::*;\n$import\n$uses",
        "tests/p{}.rs": "use shop::*;\n$import\n$uses",
    },
    others={
        "Cargo.toml": '[package]\nname = "$crate"\nedition = "2021"\n[dependencies]\n$dep\n$lib\n',
        "dep/Cargo.toml": '[package]\nname = "dep"\nedition = "2021"\n',
        "vendor/dep/Cargo.toml": '[package]\nname = "dep"\nversion = "1.0.0"\nedition = "2021"\n',
        "vendor/dep/.cargo-checksum.json": "{}",
    },
)

CSHARP = Language(
    rules={
        "name": _TYPES,
        "face": _FACES,
        "method": ["Run", "Stop"],
        "func": ["Make", "Load"],
        "digit": list("0123456789"),
        "space": ["Shop", "Shop", "Tax"],
        "type": ["$name", "$name", "$name", "$face", "$name", "$space.$name", "$name.Inner"],
        "parameter": ["", "", "", "", "int a", "long a = 0", "$type a", "params $type[] a"],
        "argument": ["", "", "", "1", "new $name()"],
        "result": _TYPES,  # apart from the types of parameters, which are part of a method's id
        "manner": ["", "virtual", "override", "new"],
        "member": [
            "public $manner $result $method($parameter) => $method($argument);",
            "public $manner $result $method($parameter) => null;",
            "public static $result $func($parameter) => null;",
            "public $result Field { get; set; }",
            "public class Inner : $name {}",
            "$type $face.$method() => Field;",
            "public static implicit operator $name($name a) => null;",
        ],
        "bases": ["", "", ": $type", ": $name, $face"],
        "sort": ["public partial class", "public partial class", "public class", "file class"],
        "item": [
            "$sort $name $bases {\n$member\n$member\n}",
            "$sort $name $bases {\n$member\n$member\n}",
            "public partial interface $face { $type $method($parameter); }",
            "public interface $face : $face {}",
            "public static class More$name { public static $type $method(this $type a) => null; }",
            (
                "static class More$face { public static T $method<T>(this T a, "
                "int b) where T : $face => a; }"
            ),
        ],
        "part": ["$bases {\n$member\n$member\n$member\n}"],
        "classes": [_each("public partial class {} $part", _TYPES)],
        "faces": [_each("public interface {} {{ $type $method($parameter); }}", _FACES)],
        "more": [
            "public static class More$digit { public static $type $method(this $type a) => null; }"
        ],
        "use": [
            "new $name().$method($argument).$method($argument);",
            "$name.$func($argument).Field.$method($argument);",
            "$func($argument).$method($argument);",
            "(($face) null).$method($argument);",
            "{ $name x = new $name(); x.Field.$method(); }",
        ],
        "uses": ["partial class User$digit$digit $bases { void Use() { $use } }"],
        "global": ["", "", "global "],
        "using": [
            "using $space;",
            "using $space;",
            "using static $space.$name;",
            "using $space;",
            "using $name = $space.$name;",
        ],
        "head": ["$global $using\n$global using static $space.$name;"],
        "entry": [
            '<ProjectReference Include="../Lib/Lib.csproj" />',
            "",
            '<ProjectReference Include="../App/App.csproj" />',
            '<Using Include="$space" />',
            '<Compile Include="../Loose.cs" />',
            '<PackageReference Include="Some.Package" />',
        ],
        "project": [
            '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>$entry $entry</ItemGroup></Project>'
        ],
    },
    sources={
        "App/A.cs": "$head\nnamespace Shop;\n$classes",
        "App/B.cs": "$head\nnamespace Shop;\n$classes\n$faces",
        "App/Cart/C.cs": "$head\nnamespace $space;\n$more",
        "Lib/A.cs": "$head\nnamespace Tax;\n$classes\n$faces",
        "Lib/D.cs": "$head\nnamespace $space;\n$more",
        "Loose.cs": "$head\nnamespace $space;",
    },
    probes={
        "App/P{}.cs": "$using\nnamespace Shop;\n$uses",
        "Lib/P{}.cs": "$using\nnamespace Tax;\n$uses",
    },
    others={
        "App/App.csproj": "$project",
        "Lib/Lib.csproj": "$project",
        "Directory.Build.props": (
            '<Project><ItemGroup><Using Include="$space" /></ItemGroup></Project>'
        ),
    },
)

SQL = Language(
    rules={
        "table": ["orders", "items", "users", "recent", "Orders", '"Users"', "billing.orders"],
        "func": ["total", "stamp"],
        "parameter": ["", "", "n int"],
        "query": [
            "SELECT $func() FROM $table JOIN $table USING (id)",
            "INSERT INTO $table SELECT * FROM $table",
            "UPDATE $table SET id = 1 FROM $table",
            "DELETE FROM $table WHERE id = 1",
            "SELECT id FROM $table PREWHERE id = {id:UInt32}",
        ],
        "if": ["", "IF NOT EXISTS"],
        "cascade": ["", "CASCADE"],
        "item": [
            "CREATE TABLE $if $table (id int REFERENCES $table);",
            "CREATE TABLE $if $table (id int);",
            "CREATE TABLE $table AS SELECT * FROM $table;",
            "CREATE OR REPLACE VIEW $table AS SELECT * FROM $table;",
            (
                "CREATE OR REPLACE FUNCTION $func($parameter) RETURNS int AS $$ $query $$ LANGUAGE "
                "sql;"
            ),
            "CREATE TRIGGER stamped AFTER INSERT ON $table EXECUTE FUNCTION $func();",
            "ALTER TABLE $table RENAME TO $table;",
            "ALTER TABLE $table ADD other int REFERENCES $table;",
            "DROP TABLE $table $cascade;",
            "DROP FUNCTION $func($parameter);",
            "$query;",
        ],
        "uses": ["", "", "-- migrate:down\nDROP TABLE $table;"],
        "dialect": ["", "", "", "CREATE TABLE events (id UInt32) ENGINE = MergeTree ORDER BY id;"],
        "python": [_repeated('    db.execute("$query")', 4)],
        "script": [_repeated("  db.query(`$query`);", 4)],
        "plain": ["orders", "items", "users"],
    },
    sources=dict.fromkeys(
        [
            "db/migrations/1_init.sql",
            "db/migrations/2_more.sql",
            "db/migrations/10_late.sql",
            "db/migrations/10_late.down.sql",
            "db/migrations/R__views.sql",
            "db/schema.sql",
            "db/clickhouse/1_init.sql",
            "mail/migrations/1_init.sql",
            "shop/db/1_init.sql",
            "tests/fixtures/rows.sql",
        ],
        "$dialect\nCREATE TABLE $if $table (id int);\n$item\n$item",
    ),
    probes={"p{}.py": 'db.execute("$query")\n', "queries/p{}.sql": "$query;\n"},
    others={
        "app.py": (
            "import peewee\ndef use(db):\n$python\n"
            "class Model(peewee.Model):\n    class Meta:\n        table_name = '$plain'\n"
        ),
        "mail/app.py": "def use(db):\n$python\n",
        "shop/app.ts": (
            "import { T } from './t';\nfunction use(db) {\n$script\n"
            "  db.query(`SELECT * FROM ${T}`);\n}\n"
        ),
        "shop/t.ts": "export const T = '$plain';\n",
        "shop/App.java": 'class App { void use(Db db) { db.run("SELECT * FROM $plain"); } }\n',
        "shop/db/package.json": "{}",
        "db/pyproject.toml": "",
    },
)

LANGUAGES = {"go": GO, "java": JAVA, "rust": RUST, "csharp": CSHARP, "sql": SQL}
