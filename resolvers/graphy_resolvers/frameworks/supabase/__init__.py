"""Supabase: its edge functions, its clients, and PostgREST's, on which they are built."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

PYTHON = Framework(
    name="supabase",
    language="python",
    packages=("supabase", "postgrest"),
    folders=("supabase/functions", "supabase/migrations"),
    rules=Lazy(f"{__name__}.rules:RULES"),
)
TYPESCRIPT = PYTHON._replace(
    language="typescript",
    packages=("@supabase", "@nuxtjs/supabase"),
    scopes=(Lazy(f"{__name__}.functions:scopes"),),
)
