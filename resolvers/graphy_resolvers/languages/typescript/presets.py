"""The names that Nuxt, Nitro and unplugin-auto-import take from packages, by their specifiers."""

from typing import Final


def _from(specifier: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), specifier)


VUE: Final = _from(
    "vue",
    """computed createApp customRef defineAsyncComponent defineComponent effect effectScope
    getCurrentInstance getCurrentScope h hasInjectionContext inject isProxy isReactive isReadonly
    isRef isShallow markRaw mergeModels nextTick onActivated onBeforeMount onBeforeUnmount
    onBeforeUpdate onDeactivated onErrorCaptured onMounted onRenderTracked onRenderTriggered
    onScopeDispose onServerPrefetch onUnmounted onUpdated onWatcherCleanup provide proxyRefs
    reactive readonly ref resolveComponent shallowReactive shallowReadonly shallowRef toRaw toRef
    toRefs toValue triggerRef unref useAttrs useCssModule useCssVars useId useModel
    useShadowRoot useSlots useTemplateRef useTransitionState watch watchEffect watchPostEffect
    watchSyncEffect withCtx withDirectives withKeys withMemo withModifiers
    Component ComponentPublicInstance ComputedRef
    DirectiveBinding ExtractDefaultPropTypes ExtractPropTypes ExtractPublicPropTypes InjectionKey
    MaybeRef MaybeRefOrGetter PropType Ref ShallowRef VNode WritableComputedRef""",
)
VUE_ROUTER: Final = _from(
    "vue-router", "onBeforeRouteLeave onBeforeRouteUpdate useLink useRoute useRouter"
)
PINIA: Final = _from(
    "pinia",
    """acceptHMRUpdate createPinia defineStore getActivePinia mapActions mapGetters mapState
    mapStores mapWritableState setActivePinia storeToRefs""",
)
VUE_I18N: Final = _from("vue-i18n", "useI18n")
# Those through which types flow. If it is installed, all its exports count.
VUEUSE: Final = _from(
    "@vueuse/core",
    """computedAsync createGlobalState createSharedComposable useLocalStorage useSessionStorage
    useVModel""",
)
NUXT: Final = _from(
    "nuxt/app",
    """abortNavigation addRouteMiddleware callOnce clearError clearNuxtData clearNuxtState
    createError defineNuxtComponent defineNuxtLink defineNuxtPlugin defineNuxtRouteMiddleware
    definePayloadPlugin definePayloadReducer definePayloadReviver getAppManifest getRouteRules
    isNuxtError isPrerendered loadPayload navigateTo onBeforeRouteLeave onBeforeRouteUpdate
    onNuxtReady onPrehydrate prefetchComponents preloadComponents preloadPayload
    preloadRouteComponents prerenderRoutes refreshCookie refreshNuxtData reloadNuxtApp setPageLayout
    setResponseStatus showError tryUseNuxtApp updateAppConfig useAppConfig useAsyncData useCookie
    useError useFetch useHead useHeadSafe useHydration useLazyAsyncData useLazyFetch
    useLoadingIndicator useNuxtApp useNuxtData usePreviewMode useRequestEvent useRequestFetch
    useRequestHeader useRequestHeaders useRequestURL useResponseHeader useRoute useRouteAnnouncer
    useRouter useRuntimeConfig useRuntimeHook useSeoMeta useServerHead useServerSeoMeta useState
    defineAppConfig definePageMeta defineRouteRules""",
)
NUXT_COMPONENTS: Final = _from(
    "nuxt/app",
    """Base Body ClientOnly DevOnly Head Html Link Meta NoScript Nuxt NuxtChild NuxtClientFallback
    NuxtErrorBoundary NuxtImg NuxtIsland NuxtLayout NuxtLink NuxtLoadingIndicator NuxtPage
    NuxtPicture NuxtRouteAnnouncer NuxtTime NuxtWelcome ServerPlaceholder Style Title""",
)
EVERYWHERE_IN_NUXT: Final = {"$fetch": "ofetch", "defineNuxtConfig": "nuxt/config"}
NITRO: Final = _from(
    "h3",
    """appendHeader appendHeaders appendResponseHeader appendResponseHeaders assertMethod
    clearSession createApp createError createEventStream createRouter defineEventHandler
    defineLazyEventHandler defineRequestMiddleware defineResponseMiddleware defineWebSocketHandler
    deleteCookie eventHandler fromNodeMiddleware getCookie getHeader getHeaders getMethod getQuery
    getRequestHeader getRequestHeaders getRequestHost getRequestIP getRequestProtocol getRequestURL
    getResponseHeader getResponseStatus getRouterParam getRouterParams getSession getValidatedQuery
    getValidatedRouterParams handleCacheHeaders handleCors isError isMethod lazyEventHandler
    parseCookies proxyRequest readBody readFormData readMultipartFormData readRawBody
    readValidatedBody send sendError sendNoContent sendProxy sendRedirect sendStream setCookie
    setHeader setHeaders setResponseHeader setResponseHeaders setResponseStatus toWebRequest
    updateSession useBase useSession EventHandler EventHandlerRequest H3Error H3Event""",
) | _from(
    "nitropack/runtime",
    """cachedEventHandler cachedFunction defineCachedEventHandler defineCachedFunction
    defineNitroErrorHandler defineNitroPlugin defineRenderHandler defineRouteMeta defineTask
    getRouteRules nitroPlugin runTask useAppConfig useDatabase useEvent useNitroApp useRuntimeConfig
    useStorage""",
)
# By what brings them: a module of Nuxt, or an entry in the `imports` of unplugin-auto-import.
OF_ADDITIONS: Final = {
    **dict.fromkeys(("@pinia/nuxt", "pinia"), PINIA),
    **dict.fromkeys(("@nuxtjs/i18n", "vue-i18n"), VUE_I18N),
    **dict.fromkeys(("@vueuse/nuxt", "@vueuse/core"), VUEUSE),
    "vue": VUE,
    "vue-router": VUE_ROUTER,
}
