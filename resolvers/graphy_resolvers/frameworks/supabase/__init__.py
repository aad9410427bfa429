"""Supabase: its edge functions."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="supabase",
    language="typescript",
    packages=("@supabase/supabase-js",),
    scopes=(Lazy(f"{__name__}.functions:scopes"),),
)
