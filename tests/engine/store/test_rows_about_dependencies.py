"""A file of the repo can say something of a dependency's definition. That row's `src` is in the ring.

Rust has no such row, since an impl for another crate's type belongs to its module, and C# has no ring.
"""

import io
import zipfile
from pathlib import Path

import pytest

from support import write_files

POM = (
    "<project><groupId>org.lib</groupId><artifactId>{}</artifactId><version>1</version>{}</project>"
)
NEEDS = "<dependencies><dependency><groupId>org.lib</groupId><artifactId>dep</artifactId><version>1</version></dependency></dependencies>"
JAVA = {
    "org/lib/Plain.java": "package org.lib; public class Plain { public void run() {} }",
    "org/lib/Wide.java": "package org.lib; public interface Wide { void run(); }",
}
CASES = {
    "python": {
        ".venv/pyvenv.cfg": "",
        ".venv/lib/python3.11/site-packages/dep.py": "class Plain:\n  def run(self): ...\nclass Wide:\n  def run(self): ...\n",
        "app.py": "from dep import Plain, Wide\nclass Both(Plain, Wide): ...\ndef start(it: Wide): it.run()\n",
        "test_app.py": "from app import Both, start\ndef test_it(): start(Both())\n",
    },
    "typescript": {
        "package.json": '{"name": "app", "devDependencies": {"vitest": "1"}}',
        "node_modules/dep/package.json": '{"name": "dep", "types": "index.d.ts"}',
        "node_modules/dep/index.d.ts": "export class Plain { run(): void }\nexport interface Wide { run(): void }\n",
        "app.ts": 'import { Plain, Wide } from "dep";\nexport class Both extends Plain implements Wide {}\nexport function start(it: Wide) { it.run() }\n',
        "app.test.ts": 'import { Both, start } from "./app";\ntest("it", () => start(new Both()));\n',
    },
    "java": {
        "pom.xml": POM.format("app", NEEDS),
        "src/main/java/Both.java": "import org.lib.*;\nclass Both extends Plain implements Wide { static void start(Wide it) { it.run(); } }\n",
        "src/test/java/BothTest.java": "import org.junit.Test;\nclass BothTest { @Test void it() { Both.start(new Both()); } }\n",
    },
    "go": {
        "go.mod": "module example.com/app\n",
        "vendor/modules.txt": "# example.com/dep v1.0.0\nexample.com/dep\n",
        "vendor/example.com/dep/dep.go": "package dep\ntype Plain struct{}\nfunc (Plain) Run() {}\n",
        "app.go": 'package app\nimport "example.com/dep"\ntype Wide interface { Run(); Stop() }\ntype Both struct{ dep.Plain }\nfunc (Both) Stop() {}\nfunc start(it Wide) { it.Run() }\n',
        "app_test.go": 'package app\nimport "testing"\nfunc TestIt(t *testing.T) { start(Both{}) }\n',
    },
}


def install_jar():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as jar:
        for name, text in JAVA.items():
            jar.writestr(name, text)
    files = {"dep-1-sources.jar": data.getvalue(), "dep-1.pom": POM.format("dep", "")}
    write_files(Path.home() / ".m2/repository/org/lib/dep/1", files)


@pytest.mark.parametrize("language", CASES)
def test_the_verbs_on_the_whole_graph_answer(project, language):
    install_jar()
    repo = project(
        CASES[language] | {"graphy.toml": '[[rules]]\nname = "no cycles"\nacyclic = "package"\n'}
    )
    repo.commit()
    repo.eat()
    assert repo.column(
        "SELECT src FROM adj a JOIN nodes n ON src = id WHERE a.origin = 'own' AND n.origin = 'ring'"
    )
    estate = repo.open()
    assert "dead_code" in estate.health().counts
    assert [row["tier"] for row in estate.tests("start").rows] == ["reached"]
    assert estate.tests("Plain.Run" if language == "go" else "Plain.run").total == 1
    assert estate.draw().rows and estate.showcase().rows
    assert estate.check().rules == ["no cycles"]
