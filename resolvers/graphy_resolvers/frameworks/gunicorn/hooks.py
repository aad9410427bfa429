"""The server hooks. Their file may have any name, but nearly always has Gunicorn's in its path."""

from graphy_resolvers.plugins.codebase import Codebase, Definition

_HOOKS = frozenset({
    "on_starting", "on_reload", "when_ready", "on_exit", "pre_exec", "ssl_context",
    "pre_fork", "post_fork", "post_worker_init", "pre_request", "post_request",
    "worker_int", "worker_abort", "worker_exit", "child_exit", "nworkers_changed",
})  # fmt: skip


def is_hook(code: Codebase, node: Definition) -> bool:
    return node.kind == "func" and node.name in _HOOKS and "gunicorn" in node.file.lower()
