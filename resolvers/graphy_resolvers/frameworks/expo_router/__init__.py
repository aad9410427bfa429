"""Expo Router, which finds screens by the names of their files."""

from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="expo-router",
    language="typescript",
    packages=("expo-router",),
    entry_point=Lazy(f"{__name__}.screens:is_in_screen"),
)
