"""The names that the language, browsers and Node supply.

They are fixed lists, so that answers do not depend on the machine.
"""

from typing import Final

_NODE_MODULES = """
    assert async_hooks buffer child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net os path
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib
"""
_LANGUAGE = """
    AggregateError ArrayBuffer ArrayBufferLike ArrayBufferView AsyncDisposable AsyncDisposableStack
    Atomics BigInt64Array BigUint64Array CallableFunction Capitalize ClassDecorator
    ConstructorParameters DataView Disposable DisposableStack EvalError FinalizationRegistry
    Float16Array Float32Array Float64Array IArguments ImportMeta Infinity Int16Array Int32Array
    Int8Array Intl IteratorResult JSON Lowercase Math MethodDecorator NaN NewableFunction
    ParameterDecorator Parameters PromiseSettledResult PropertyDecorator PropertyDescriptor
    PropertyDescriptorMap PropertyKey Proxy ProxyHandler RangeError ReferenceError Reflect
    RegExpExecArray RegExpMatchArray SharedArrayBuffer SyntaxError TemplateStringsArray
    ThisParameterType ThisType TypeError URIError Uint16Array Uint32Array Uint8Array
    Uint8ClampedArray Uncapitalize Uppercase WebAssembly arguments decodeURI decodeURIComponent
    encodeURI encodeURIComponent escape eval globalThis import.meta isFinite isNaN new.target
    parseFloat parseInt unescape
"""
_HOSTS = """
    AbortController AbortSignal Audio Blob BodyInit BroadcastChannel Buffer BufferEncoding
    BufferSource Bun CSS CSSStyleDeclaration CSSStyleSheet CanvasRenderingContext2D Comment Console
    Crypto CryptoKey DOMException DOMParser DOMRect Deno Document DocumentFragment Element Event
    EventListener EventSource EventTarget File FileList FileReader FormData Headers HeadersInit
    Image ImageData IntersectionObserver JSX JsonWebKey Location MessageChannel MessagePort
    MutationObserver Node NodeJS NodeList Notification Range ReadableStream Request RequestInfo
    RequestInit ResizeObserver Response ResponseInit ShadowRoot Storage Text TextDecoder TextEncoder
    TransformStream URL URLSearchParams WebSocket Window Worker WritableStream XMLHttpRequest
    __dirname __filename addEventListener alert atob btoa caches cancelAnimationFrame
    cancelIdleCallback clearImmediate clearInterval clearTimeout confirm console crypto
    customElements document fetch getComputedStyle global history indexedDB localStorage location
    matchMedia module navigator performance process prompt queueMicrotask removeEventListener
    reportError requestAnimationFrame requestIdleCallback require screen self sessionStorage
    setImmediate setInterval setTimeout structuredClone window
"""
NODE_MODULES: Final = frozenset(_NODE_MODULES.split())
_GLOBALS: Final = frozenset((_LANGUAGE + _HOSTS).split())
_HOST_PREFIXES: Final = ("HTML", "SVG", "WebGL", "IDB", "RTC")


def is_builtin(name: str) -> bool:
    return (
        name in _GLOBALS
        or name.startswith(_HOST_PREFIXES)
        or (name.endswith("Event") and name[0].isupper())
    )
