"""What Python and its standard library do with code where no edge shows it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.codebase import Definition, Label
from graphy_resolvers.plugins.conventions import Conventions, WrittenImport
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

if TYPE_CHECKING:
    from graphy_producers.facts import Site, Summary


def _in_typing(*names: str) -> Names:
    return Names.within("typing", *names) | Names.within("typing_extensions", *names)


_OF_ANOTHER_OBJECT = re.compile(
    r"getattr\((?:self\.[a-z]|(?!self|cls|type|super)\w+[.(]|settings,)"
)
_DEPLOYING_FILES = frozenset({"manage.py", "Dockerfile", "Procfile", "wsgi.py"})
_SETTINGS = re.compile(r"settings|conf(ig)?(\.py|/)")  # which a library may read by itself
_CACHES = Names("functools.cache", "functools.lru_cache", "cachetools.cached")
_PLAIN_DECORATORS = (
    Names.within("builtins", "classmethod", "staticmethod", "property", "property.*")
    | Names.within("functools", "cache", "cached_property", "lru_cache", "total_ordering", "wraps")
    | Names.within("contextlib", "contextmanager", "asynccontextmanager")
    | Names("abc.abstractmethod", "dataclasses.dataclass", "enum.unique", "warnings.deprecated")
    | _in_typing("deprecated", "final", "overload", "override", "runtime_checkable")
)
_WRAPPERS = Names.under("attr", "attrs", "backoff", "numba", "tenacity") | _in_typing("*")
_PLAIN_BASES = (
    Names.within("builtins", "object", "*Error", "*Exception", "*Warning")
    | Names("abc.ABC", "enum.*Enum")
    | _in_typing("Generic", "NamedTuple", "Protocol", "TypedDict")
)
_COLLECTIONS = ("*Mapping", "*Sequence", "*Set", "*Iterable", "*Iterator")
_CONTAINERS = (
    Names.within("builtins", "dict", "list", "set", "str", "tuple")
    | Names.within("collections.abc", *_COLLECTIONS)
    | Names.within("typing", *_COLLECTIONS)
)
_CONTAINER_METHODS = {name for container in (dict, list, set, str) for name in dir(container)}
_IMPORTERS = (
    Names("builtins.__import__", "builtins.exec", "runpy.*", "*.import_string")
    | Names.within("importlib", "import_module", "reload", "util.module_from_spec", "machinery.*")
    | Names.within("pkgutil", "iter_*", "walk_packages", "resolve_name", "extend_path")
    | Names.within("pkgutil", "find_loader", "get_loader", "get_importer")
)


class PythonConventions(Conventions):
    ecosystem = Lazy(f"{__package__}.ecosystem:PYPI")
    subclass_hooks = Names("__init_subclass__")

    standard_callbacks = Callbacks(
        plain_decorators=_PLAIN_DECORATORS,
        wrappers=_WRAPPERS,
        wrapper_makers=Names("functools.wraps", "functools.update_wrapper"),
        caches=_CACHES,
        plain_bases=_PLAIN_BASES,
        structural_bases=_in_typing("Protocol"),
        container_bases=_CONTAINERS,
        container_methods=Names(*sorted(_CONTAINER_METHODS)),
        special_methods=Names("__*__"),
        protocol_methods=Names(
            *("fileno", "isatty", "readable", "readinto", "readline", "readlines"),
            *("seekable", "tell", "throw", "writable", "writelines"),
        ),
        # Hosts of functions and of extensions look these up, and are never imported.
        entry_points=Names("handler", "lambda_handler", "setup"),
        read_variables=Names("_", "app", "application", "revision", "pytest_*", "pytestmark"),
        loaded_files=Names("*.pyi", "*.ipynb", "setup.py", "noxfile.py", "index.py"),
    )
    standard_reflection = Reflection(
        name_lookups=Names(
            *("builtins.getattr", "builtins.hasattr", "builtins.__import__"),
            *("operator.attrgetter", "operator.methodcaller", "importlib.import_module"),
        ),
        member_readers=Names(
            "builtins.getattr", "builtins.dir", "builtins.vars", "inspect.getmembers"
        ),
        global_readers=Names("builtins.globals", "builtins.eval"),
        local_readers=Names("builtins.locals"),
        module_tables=Names("sys.modules"),
        catch_alls=Names("__getattr__"),
        importers=_IMPORTERS,
        spawners=Names("subprocess.*", "asyncio.create_subprocess*")
        | Names.within("os", "system", "popen", "spawn*", "exec*")
        | Names.under("pexpect", "sh", "plumbum"),
        clients=Names("urllib.request.urlopen", "http.client.*Connection*")
        | Names.under("requests", "httpx", "aiohttp", "selenium", "playwright", "webtest"),
        renderers=Names.under("jinja2", "mako", "chameleon") | Names("*.render_template*"),
        subclass_hooks=Names("__init_subclass__"),
        metaclass_bases=Names("builtins.type", "abc.ABCMeta"),
        subclass_finders=Names(
            "builtins.issubclass", "builtins.type.__subclasses__", "inspect.getmembers"
        ),
    )

    modules_are_iterable = False
    locals_may_be_members = False

    tool_scripts = Names("setup.py", "sitecustomize.py")
    task_scripts = Names("setup.py", "noxfile.py")
    generated_files = Names("*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py")
    routine_members = Names(
        *("__repr__", "__str__", "__hash__", "__len__", "__bool__", "__getstate__", "__setstate__"),
        *("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"),
        *("__all__", "__slots__", "__version__"),
    )
    artifacts = Names("__pycache__", "*.egg-info", "site-packages", "venv", ".venv")

    def may_read_own_member(self, reflection: Label) -> bool:
        """`getattr(self.cart, name)` is of another object. A plain name may stand for `self`."""
        lines = (self.code.text(reflection.file) or "").split("\n")
        text = "".join(lines[reflection.line - 1 : reflection.line])
        return not _OF_ANOTHER_OBJECT.search(text)

    def is_of_application(self, module: Definition) -> bool:
        return module.file.startswith(self._application_prefixes)

    @cached_property
    def _application_prefixes(self) -> tuple[str, ...]:
        """Of the repos that are deployed, and not built into a distribution."""
        found = []
        for prefix in self.code.prefixes:
            names = self.code.entries(prefix.rstrip("/"))
            project = self.code.text(f"{prefix}pyproject.toml") or ""
            is_built = "setup.py" in names or "[build-system]" in project
            if not is_built and not _DEPLOYING_FILES.isdisjoint(names):
                found.append(prefix)
        return tuple(found)

    def may_be_entry(self, module: Definition) -> bool:
        is_in_package = posixpath.dirname(module.file) + "/__init__.py" in self.code.modules
        return not is_in_package or module.name == "__main__"

    def has_plain_variables(self, module: Definition) -> bool:
        return not _SETTINGS.search(module.file)

    def is_linted(self, module: Definition) -> bool:
        return module.file.endswith(".py")

    def written_imports(
        self, module: Definition, summary: Summary, sites: Sequence[Site]
    ) -> Iterator[WrittenImport]:
        from graphy_resolvers.languages.python.written_imports import written_imports

        return written_imports(module, summary, sites)

    def loaded_before(self, module: Definition) -> Iterator[Definition]:
        folder = module.file
        while folder := posixpath.dirname(folder):
            if package := self.code.modules.get(f"{folder}/__init__.py"):
                yield package


CONVENTIONS = PythonConventions
