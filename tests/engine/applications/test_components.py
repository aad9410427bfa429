"""Component files as a user meets them: positions, diffs, chosen tests, `health` and updates."""

from random import Random

import pytest

from support import names

PRICE = """\
<template>
  <p class="price" title="é">€ {{ cents(amount) }}</p>
  <MoneyIcon
    v-if="amount &amp;&amp; cents(1)"
    @click="
      pay()
    " />
</template>

<script setup lang="ts">
import dayjs from "dayjs";
defineProps<{ amount: number }>();
function pay() { return dayjs(); }
function forgotten() {}
onMounted(() => pay());
</script>

<style>p { color: red }</style>
"""
SHOP = {
    "package.json": '{"dependencies": {"nuxt": "4", "dayjs": "1", "@nuxt/image": "1", "left-pad": "1"}, "devDependencies": {"vitest": "3"}}',
    "nuxt.config.ts": 'export default defineNuxtConfig({ modules: ["@nuxt/image"] });\n',
    "app/app.vue": "<template><NuxtPage /></template>\n",
    "app/utils/money.ts": "export function cents(n: number) { return n * 100; }\nexport function tax() {}\n",
    "app/components/Price.vue": PRICE,
    "app/components/money/Icon.vue": "<template><i /></template>\n",
    "app/components/Unused.vue": "<template><i /></template>\n",
    "app/layouts/default.vue": "<template><slot /></template>\n",
    "app/pages/index.vue": '<template><Price :amount="1" /><Cart :title="$shop.title()" /></template>\n',
    "tests/page.test.ts": 'import { test } from "vitest";\nimport Page from "~/pages/index.vue";\ntest("shows", () => Page);\n',
    "tests/tax.test.ts": 'import { test } from "vitest";\nimport { tax } from "~/utils/money";\ntest("adds", () => tax());\n',
}
USES = """
    SELECT line, col, dst_repr FROM adj
    WHERE file = 'app/components/Price.vue' AND edge_type = 'calls' ORDER BY ALL
"""


@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16"])
def test_uses_stand_at_their_true_lines_and_columns(project, saved):
    repo = project(SHOP | {"app/components/Price.vue": PRICE.replace("\n", "\r\n").encode(saved)})
    repo.eat()
    assert repo.select(USES) == [
        (2, 35, "cents"),
        (3, 4, "MoneyIcon"),
        (4, 29, "cents"),
        (6, 7, "pay"),
        (15, 17, "pay"),
    ]
    spans = "SELECT kind, name, line, end_line FROM nodes WHERE file LIKE '%Price.vue' ORDER BY ALL"
    assert repo.select(spans) == [
        ("func", "Price", 1, 18),
        ("func", "forgotten", 14, 14),
        ("func", "pay", 13, 13),
        ("module", "Price", 1, 18),
    ]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("{{ cents(amount) }}", "{{\n cents( amount ) }}<!-- why -->", []),
        ("color: red", "\n  color: red /* why */\n", []),
        ("cents(amount)", "cents(amount + 1)", ["Price"]),
        ("€", "$", ["Price"]),
        ('class="price"', 'class="cost"', ["Price"]),
        ("@click", "@keyup", ["Price"]),
        ("color: red", "color: blue", ["Price"]),
        ("onMounted(", "onUpdated(", ["Price"]),
        ("return dayjs()", "return dayjs(1)", ["pay"]),
    ],
)
def test_what_counts_as_a_change(project, old, new, changed):
    repo = project(SHOP)
    repo.commit()
    repo.eat()
    repo.write("app/components/Price.vue", PRICE.replace(old, new))
    changes = repo.open().blast(diff="HEAD").changes
    found = {each["dotted"].rpartition(".")[2]: each["change"] for each in changes}
    assert found == dict.fromkeys(changed, "changed")


def test_a_name_that_is_gone_breaks_the_templates_that_use_it(project):
    repo = project(SHOP)
    repo.commit()
    repo.eat()
    repo.write("app/utils/money.ts", SHOP["app/utils/money.ts"].replace("cents", "pence"))
    repo.remove("app/components/money/Icon.vue")
    broken = repo.json("blast", "--diff")["broken"]
    assert {(row["file"], row["line"]) for row in broken} == {
        ("app/components/Price.vue", 2),
        ("app/components/Price.vue", 3),
        ("app/components/Price.vue", 4),
    }


def test_tests_are_chosen_through_components(project):
    repo = project(SHOP)
    repo.eat()
    chosen = {row["test"]: row["tier"] for row in repo.open().tests("cents").rows}
    assert chosen == {"tests/page.test.ts": "reached"}


def test_health_knows_what_components_and_nuxt_use(project):
    repo = project(SHOP)
    repo.eat()
    assert repo.column("SELECT dotted FROM dead_code ORDER BY 1") == [
        "app.components.Price.forgotten",
        "app.components.Unused.Unused",
    ]
    assert repo.column("SELECT package FROM dependency_gaps") == ["left-pad"]


def test_a_broken_template_is_said_and_keeps_its_script(project):
    repo = project({"A.svelte": "<script>\nfunction go() {}\n</script>\n<p>\n{go(\n</p>\n"})
    (row,) = repo.eat().rows
    assert (row["status"], row["problem"]) == ("partial", "syntax error at line 5")
    assert names(repo.open().blast("go")) == ["A.A"]


def test_installed_components_and_vues_own_types_are_read(project):
    types = """
        export interface Ref<T = any> { value: T }
        type Deep<T> = { [K in keyof T]: Deep<T[K]> };
        export declare function ref<T>(value: T): Ref<Deep<T>>;
    """
    page = """\
        <script setup lang="ts">
        import { ref, type Ref } from "vue";
        import Button from "ui/Button.vue";
        class Cart { total() {} }
        const made = ref(new Cart());
        declare const given: Ref<Cart>;
        </script>
        <template>
          <Button :a="made.total()"
            :b="given.total()" />
        </template>
    """
    repo = project(
        {
            "Page.vue": page,
            "node_modules/vue/package.json": '{"name": "vue", "types": "index.d.ts"}',
            "node_modules/vue/index.d.ts": types,
            "node_modules/ui/package.json": '{"name": "ui"}',
            "node_modules/ui/Button.vue": "<template><button /></template>",
        }
    )
    repo.eat()
    calls = "SELECT a.line, n.name, n.origin FROM adj a JOIN nodes n ON n.id = a.dst WHERE edge_type = 'calls' ORDER BY ALL"
    assert repo.select(calls) == [
        (5, "Cart", "own"),
        (5, "ref", "ring"),
        (9, "Button", "ring"),
        (9, "total", "own"),
        (10, "total", "own"),
    ]


def test_each_member_of_a_tenant_has_its_own_auto_imports(project):
    other = SHOP | {"app/utils/money.ts": "export function tax() {}\n"}
    members = {"shop": SHOP, "other": other}
    repo = project({f"{m}/{path}": text for m in members for path, text in members[m].items()})
    assert repo.run("eat", "shop", "other").returncode == 0
    calls = "SELECT DISTINCT repo FROM adj WHERE dst_repr = 'cents' AND edge_type = 'calls'"
    assert repo.column(calls) == ["shop"]


PLUGIN = "export default defineNuxtPlugin(() => ({ provide: { shop: { title() {} } } }));\n"
ROUTES = {
    "kit/package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
    "kit/src/lib/post.js": "export class Post { title() {} }\nexport class Note { title() {} }\n",
    "kit/src/routes/a/+page.svelte": '<script>let { data } = $props();</script>\n{data.it.title()}<form method="POST" />\n',
}
PANEL = """\
import { Component } from "@angular/core";
@Component({ selector: "app-panel", templateUrl: "./panel.html" })
export class Panel { close() {} }
"""
ANGULAR = {"ng/panel.ts": PANEL, "ng/panel.html": '<app-box (click)="close()">Shut</app-box>\n'}
COUNTER = "<p>Now at @Sums.Next(1)</p>\n@code {\n    void Reset() {}\n}\n"
BLAZOR = {
    "web/Web.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web" />',
    "web/Sums.cs": "namespace Web.Maths;\nstatic class Sums { public static int Next(int n) => n; }\n",
    "web/_Imports.razor": "@using Web.Maths\n@using Web.Parts\n",
    "web/Parts/Counter.razor": COUNTER,
    "web/Home.razor": "<Counter />\n",
}
LOAD = (
    'import * as lib from "$lib/post";\nexport const load = () => ({{ it: new lib.{}() }});\n'
    "export const actions = {{ default() {{}} }};\n"
)
EDITS = [
    ("web/Parts/_Imports.razor", "@namespace Web.Maths\n"),
    ("web/_Imports.razor", "@using Web.Parts\n"),
    ("web/Home.razor.cs", "namespace Web;\npartial class Home { void OnInitialized() {} }\n"),
    ("ng/panel.ts", PANEL.replace("close", "shut")),
    ("ng/panel.html", "\n<app-box />{{ shut() }}<app-panel />"),
    ("ng/box.ts", PANEL.replace("app-panel", "app-box").replace("Panel", "Box")),
    ("app/utils/money.ts", "export function tax() {}\n"),
    ("app/composables/money.ts", "export const cents = () => 1;\n"),
    ("app/components/Cart.vue", "<template><Price /></template>\n"),
    ("app/components/money/Icon.vue", None),
    ("app/components/Price.vue", "\n\n" + PRICE.replace("pay", "settle")),
    ("app/plugins/shop.ts", PLUGIN),
    (
        "app/plugins/all.ts",
        'import { createApp } from "vue";\nimport Unused from "~/components/Unused.vue";\ncreateApp({}).component("MoneyIcon", Unused);\n',
    ),
    ("nuxt.config.ts", "export default { components: [{ path: '~/components', prefix: 'X' }] };\n"),
    ("kit/src/routes/+layout.js", LOAD.format("Post")),
    ("kit/src/routes/a/+page.server.js", LOAD.format("Note")),
]


def test_a_diff_sees_angulars_templates(project):
    repo = project(ANGULAR)
    repo.commit()
    repo.eat()
    repo.write("ng/panel.html", ANGULAR["ng/panel.html"].replace("Shut", "Close"))
    found = repo.open().blast(diff="HEAD")
    assert (names(found), found.unbounded) == (["ng.panel.Panel"], [])
    repo.write("ng/panel.ts", PANEL.replace("close", "shut"))
    assert [row["file"] for row in repo.open().blast(diff="HEAD").broken] == ["ng/panel.html"]


def test_a_diff_sees_razors_markup_and_code_apart(project):
    repo = project(BLAZOR)
    repo.commit()
    repo.eat()
    assert repo.select("SELECT line, col FROM adj WHERE dst_repr = 'Sums.Next'") == [(1, 17)]
    repo.write("web/Parts/Counter.razor", COUNTER.replace("Now", "Then"))
    found = repo.open().blast(diff="HEAD")
    assert "Web.Home" in names(found) and not found.unbounded
    repo.write("web/Parts/Counter.razor", COUNTER.replace("{}", "{ return; }"))
    assert names(repo.open().blast(diff="HEAD")) == []


def test_updates_equal_cold_builds(project):
    repo = project(SHOP | ROUTES | ANGULAR | BLAZOR)
    repo.eat()
    for path, text in Random(0).sample(EDITS, len(EDITS)):
        if text is None:
            repo.remove(path)
        else:
            repo.write(path, text)
        repo.eat()
        assert repo.rows() == repo.rows_from_scratch(), path
