"""What reads a variable by its name, in each language and its usual libraries."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers.dotenv import READ
from graphy_resolvers.plugins.names import NO_NAMES, Names


class Readers(NamedTuple):
    """Each takes the name as its first argument, or as its subscript."""

    last_names: frozenset[str]
    """A site with none of these is not looked at."""
    direct: Names = NO_NAMES
    layered: Names = NO_NAMES
    """They read a setting, which a variable of that name gives if some file sets one."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CASTS = "str bool int float list tuple dict json url path db db_url cache cache_url email_url"

READERS = {
    "python": Readers(
        _words(f"getenv environ get setdefault pop env config setenv delenv {_CASTS}"),
        Names.within("os", "getenv", "environ", "environ.get", "environ.setdefault", "environ.pop")
        | Names.exported("environ", "Env", "Env.*", "FileAwareEnv", "FileAwareEnv.*")
        | Names.exported("environs", "Env", "Env.*", "env", "env.*")
        | Names.exported("decouple", "config")
        | Names.exported("starlette", "Config")
        | Names.exported("pytest", "MonkeyPatch.setenv", "MonkeyPatch.delenv")
        | Names.exported("_pytest", "MonkeyPatch.setenv", "MonkeyPatch.delenv"),
    ),
    "typescript": Readers(
        _words("env get getOrThrow stubEnv"),
        Names("*Deno.env.get")
        | Names.exported("prisma", "env")
        | Names.exported("@prisma/config", "env")
        | Names.exported("vitest", "stubEnv"),
        Names.exported("@nestjs/config", "ConfigService.get", "ConfigService.getOrThrow"),
    ),
    "go": Readers(
        _words("Getenv LookupEnv Setenv Unsetenv"),
        Names.within("os", "Getenv", "LookupEnv", "Setenv", "Unsetenv")
        | Names("syscall.Getenv", "testing.*.Setenv"),
    ),
    "java": Readers(
        _words("getenv get getOrDefault getProperty getRequiredProperty Value"),
        Names("java.lang.System.getenv") | Names.exported("io.github.cdimascio", "Dotenv.get"),
        Names.exported("org.springframework", "Environment.get*Property", "Value"),
    ),
    "csharp": Readers(
        _words("GetEnvironmentVariable SetEnvironmentVariable this GetValue GetConnectionString"),
        Names("System.Environment.?etEnvironmentVariable"),
        Names.exported("Microsoft.Extensions.Configuration", "this", "GetValue", "GetConn*String"),
    ),
    "rust": Readers(
        _words("var var_os set_var remove_var env option_env"),
        Names.within("std.env", "var", "var_os", "set_var", "remove_var")
        | Names("env", "option_env", "std.env", "std.option_env", "dotenv.var", "dotenvy.var"),
    ),
}
# A schema or a manifest has a site of this name for each variable that it reads.
OF_DECLARATIONS = Readers(frozenset({READ}))

# JavaScript's objects whose members are the variables.
TABLES = (
    Names("process.env", "node.*[pP]rocess.env", "import.meta.env", "*ImportMeta.env", "Bun.env")
    | Names("$env/dynamic/*.env", "$env/static/private", "$env/static/public")
    | Names("astro:env/server", "astro:env/client")
)
# django-environ's `env.db()` and its like, which need no name.
IMPLIED = {"db": "DATABASE_URL", "db_url": "DATABASE_URL", "cache": "CACHE_URL"}
