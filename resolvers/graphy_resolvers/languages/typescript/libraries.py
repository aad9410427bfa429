"""What the prelude declares of Vue, Svelte, Angular and their companions.

A fresh clone has none of them installed, yet `ref<Cart>()` must give a ref to a `Cart`. So the
prelude has a namespace for each, with the few signatures through which the repo's own types flow.
"""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.ids import bare, package_of, unsegment
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import RING
from graphy_resolvers.binding.values import External, Function, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.objects import ObjectSemantics

# The namespaces in which to seek what a module exports.
_NAMESPACES = {
    **dict.fromkeys(("vue", "vue-demi", "@vue/composition-api"), ("$vue",)),
    **dict.fromkeys(("@vue/reactivity", "@vue/runtime-core", "@vue/runtime-dom"), ("$vue",)),
    **dict.fromkeys(("@vueuse/core", "@vueuse/shared"), ("$vueuse",)),
    **dict.fromkeys(("nuxt", "nuxt/app"), ("$nuxt",)),
    **dict.fromkeys(("svelte", "svelte/store"), ("$svelte",)),
    "@nuxtjs/composition-api": ("$vue", "$nuxt"),
    "@angular/core": ("$angular",),
    "@sveltejs/kit": ("$kit",),
    "rxjs": ("$rxjs",),
    "pinia": ("$pinia",),
}
_PACKAGES = {
    "$angular": "@angular/core",
    "$astro": "astro",
    "$rxjs": "rxjs",
    "$kit": "@sveltejs/kit",
    "$nuxt": "nuxt/app",
    "$pinia": "pinia",
    "$svelte": "svelte",
    "$vue": "vue",
    "$vueuse": "@vueuse/core",
}
# Their own declarations compute these results with mapped and recursive types, which lose more
# than the prelude's simple ones do.
_SIMPLER_THAN_INSTALLED = frozenset(
    """ref shallowRef computed useTemplateRef toRef toRefs unref toValue reactive shallowReactive
    readonly defineStore storeToRefs useState useCookie useFetch useLazyFetch useAsyncData
    useLazyAsyncData useAsync useStorage useLocalStorage useSessionStorage useVModel
    defineProps withDefaults defineModel""".split()  # noqa: SIM905
)
_VUE_MACROS = frozenset(
    """defineProps defineEmits defineModel defineExpose defineOptions defineSlots
    withDefaults""".split()  # noqa: SIM905
)
_RUNES = frozenset({"$bindable", "$derived", "$effect", "$host", "$inspect", "$props", "$state"})
_OF_SVELTE_4 = frozenset({"$$props", "$$restProps", "$$slots"})


def compiler_name(unit: Unit, name: str) -> Value | None:
    """A name that a component's compiler supplies, such as `defineProps` or `$state`."""
    file = unit.place.file
    if name in _VUE_MACROS and file.endswith(".vue"):
        return (External(f"vue.{name}", reasons.FRAMEWORK),)
    if (name in _RUNES or name in _OF_SVELTE_4) and ".svelte" in file:
        return (External(f"svelte.{name}", reasons.FRAMEWORK),)
    return None


def declaration(ev: ObjectSemantics, outside: External) -> Value | None:
    module, _, name = outside.literal.rpartition(".")
    if module not in _NAMESPACES or outside.is_instance or outside.is_opaque:
        return None
    found = _declared(ev, module, name)
    return ev.held(ev.named(found)) if found else None


def in_place_of(ev: ObjectSemantics, installed: Function) -> Function:
    """The function whose signature says best what a call of this one gives."""
    definition = installed.definition
    name, place = definition.fact.name, definition.unit.place
    if name not in _SIMPLER_THAN_INSTALLED or place.origin != RING or definition.fact.parent:
        return installed
    found = _declared(ev, package_of(place.corpus), name)
    return Function(found) if found else installed


def _declared(ev: ObjectSemantics, module: str, name: str) -> Def | None:
    found = (named(ev, namespace, name) for namespace in _NAMESPACES.get(module, ()))
    return next(filter(None, found), None)


def named(ev: ObjectSemantics, namespace: str, name: str) -> Def | None:
    term = ev.entry(ev.prelude, namespace, name) if ev.prelude else None
    if term is None and ev.prelude:
        term = ev.entry(ev.prelude, namespace, f.TYPE_SPACE + name)
    if term is None or not ev.prelude:
        return None
    return ev.definition(ev.prelude, ev.prelude.term(term, f.Defined).key)


def outside_name(definition: Def) -> External | None:
    """`$vue.Ref.value` is `vue.Ref.value` to a user."""
    namespace, _, rest = unsegment(bare(definition.fact.path)).partition(".")
    package = _PACKAGES.get(namespace)
    return External(f"{package}.{rest}", reasons.FRAMEWORK) if package else None
