"""Dead files, values and types, what only dead code uses, and unneeded exports."""

APP = {
    "package.json": '{"private": true, "scripts": {"mail": "node dist/jobs/mail.js"}}',
    "src/main.ts": "import { used, type Shape } from './lib';\nused('idle' as Shape);\nimport('./lazy');\nimport(`./locales/${used()}`);",
    "src/lib/index.ts": "export * from './a';\nexport { default as Icon } from './icon';",
    "src/lib/a.ts": "export const LIMIT = 1;\nexport const STALE = 2;\nexport type Shape = string;\nexport interface Old {}\nexport function used(x?: Shape) { return LIMIT; }\nexport function idle() { helper(); }\nfunction helper() {}\nconst started = setTimeout(tick);\nfunction tick() {}",
    "src/lib/icon.ts": "const Drawn = () => 1;\nexport default Drawn;",
    "src/lib/gone.ts": "import { far } from './far';\nexport default function gone() { far(); }",
    "src/lib/far.ts": "export function far() {}",
    "src/lazy.ts": "export function taken() {}",
    "src/locales/en.ts": "export const words = {};",
    "src/jobs/mail.ts": "export function send() {}",
}


def dead(repo):
    repo.eat(ring="none")
    return dict(repo.select("SELECT name, used_by_dead FROM dead_code JOIN nodes USING (id)"))


def test_in_an_application_only_an_import_keeps_an_export_alive(project):
    repo = project(APP)
    unused = dict.fromkeys(["STALE", "Old", "idle", "started", "Drawn", "gone"], False)
    assert dead(repo) == unused | {"helper": True, "far": True}
    assert repo.column("SELECT name FROM unused_exports JOIN nodes USING (id)") == ["LIMIT"]
    assert "file, 1 line; only dead code uses it" in repo.run("health", "dead_code").stdout

    repo.write("docs/page.mdx", "import { STALE } from '../src/lib'\n")
    assert "STALE" not in dead(repo)


def test_what_a_published_package_offers_is_not_dead(project):
    repo = project(APP)
    assert "idle" in dead(repo)
    repo.write("package.json", '{"exports": "./dist/lib/index.js"}')
    assert {"STALE", "Old", "idle", "helper", "Drawn"}.isdisjoint(dead(repo))
    assert repo.select("FROM unused_exports") == []


def test_an_applications_constants_and_modules_can_be_dead_and_its_settings_cannot(project):
    repo = project({
        "Dockerfile": "CMD python run.py\n",
        "run.py": "from shop import settings, tax\nprint(settings.DEBUG, tax.RATE)\n",
        "shop/__init__.py": "def leftover(): ...\n",
        "shop/settings.py": "DEBUG = True\nTIME_ZONE = 'UTC'\n",
        "shop/tax.py": "RATE = 1\nFORMER_RATE = 2\nSTEP = 3\ndef rounded(): return STEP\n",
        "shop/unused.py": "def nothing(): ...\n",
    })  # fmt: skip
    unused = dict.fromkeys(["leftover", "FORMER_RATE", "rounded", "unused"], False)
    assert dead(repo) == unused | {"STEP": True}


def test_a_screen_of_expo_router_is_not_dead(project):
    repo = project({
        "mobile/package.json": '{"main": "expo-router/entry", "dependencies": {"expo-router": "4"}}',
        "mobile/app/(tabs)/[id].tsx": "export default function Screen() {}",
        "web/package.json": "{}",
        "web/app/shown/other.tsx": "export default function Other() {}",
    })  # fmt: skip
    assert dead(repo) == {"other": False}
