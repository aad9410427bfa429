"""What Node's inspector says of one test file's run, as the files in `examples/observe` save it.

Its offsets are into what a compiler made of the source, so a function is known by its name.
"""

from __future__ import annotations

import re
from collections import defaultdict
from urllib.parse import unquote, urlsplit

import msgspec

from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.names import Names
from graphy_resolvers.plugins.runner import CalledFunction, FileRun

_FORMAT = 1
# `get total` and `Cart.total` are `total`. So are `_total` and `total2`, as compilers rename it.
_PLAIN_NAME = re.compile(r"(?:.*[ .])?[_#]*(.*?)(?:[_$]?\d+)?", re.DOTALL)


class _Range(msgspec.Struct, rename="camel"):
    start_offset: int
    count: int


class _Function(msgspec.Struct, rename="camel"):
    function_name: str
    ranges: list[_Range]


class _Script(msgspec.Struct):
    url: str
    functions: list[_Function]


class _Run(msgspec.Struct, rename="camel"):
    format: int
    test: str
    started: float
    is_isolated: bool
    is_whole: bool
    scripts: list[_Script]


class InspectorRecording:
    command = "graphy observe node_modules/.cache/graphy"
    unseen_runners = Names("Worker", "worker_threads.Worker", "cluster.fork") | Names.under(
        "piscina", "tinypool", "workerpool"
    )

    def read(self, data: bytes) -> FileRun:
        try:
            run = msgspec.json.decode(data, type=_Run)
        except (msgspec.MsgspecError, RecursionError) as error:
            raise ValueError(f"it is no record of a test file's run ({error})") from None
        if run.format != _FORMAT:
            raise ValueError(f"it has format {run.format}, and this graphy reads {_FORMAT}")
        if not run.is_isolated:
            raise ValueError("test files shared their modules; run them without `isolate: false`")
        functions: dict[str, list[CalledFunction]] = defaultdict(list)
        loaded = set()
        for script in run.scripts:
            path = _path_of(script.url)
            if "\0" in path:  # Vite's mark of a module that a plugin makes up
                continue
            for function in script.functions:
                for whole in function.ranges[:1]:
                    name = _plain(function.function_name)
                    functions[path].append(
                        CalledFunction(name, whole.start_offset, whole.count > 0)
                    )
                    if whole.count and not whole.start_offset and not name:
                        loaded.add(path)
        return FileRun(_path_of(run.test), run.started / 1000, run.is_whole, functions, loaded)

    def name_of(self, function: Definition, holder: Definition) -> str:
        return _plain(holder.name if function.name == "constructor" else function.name)


def _plain(name: str) -> str:
    found = _PLAIN_NAME.fullmatch(name)
    return found[1] if found and found[1] else name


def _path_of(url: str) -> str:
    path = unquote(urlsplit(url).path) if url.startswith("file:") else url.partition("?")[0]
    return re.sub(r"^/(?=[A-Za-z]:)", "", path.replace("\\", "/"))
