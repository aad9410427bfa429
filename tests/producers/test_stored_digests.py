"""Notes keep digests of definitions, so each must stay what release 06d19ad computed."""

import pytest

from graphy.build.tasks import shapes

TYPESCRIPT = 'import {b as c} from "m";\nfunction f() { c(); }'
COMMONJS = 'const m = require("m");\nfunction f() { m(); }\nexport { m };'
RUST = "use a::b::C;\nuse ::e::g;\nfn f() { C(g); }"
CSHARP = "namespace N { using A = B.C; class K { A a; } }"


@pytest.mark.parametrize(
    ("language", "path", "text", "definition", "digest"),
    [
        ("typescript", "a.ts", TYPESCRIPT, "f", "7e5945d44e8dca56"),
        ("typescript", "a.js", COMMONJS, "f", "4ff3efff80f9915d"),
        ("rust", "a.rs", RUST, "f", "9e083899bd7c3cb3"),
        ("csharp", "a.cs", CSHARP, "N.K.a", "d5f854c146f1a989"),
    ],
)
def test_a_definition_that_uses_an_import_keeps_its_digest(
    language, path, text, definition, digest
):
    assert shapes(language, text.encode(), path).shapes[definition].body == digest
