"""Scrapy, which loads the spiders and pipelines that its settings name."""

from graphy_resolvers.plugins.behaviour import Reflection
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

FRAMEWORK = Framework(
    name="scrapy",
    language="python",
    packages=("scrapy",),
    reflection=Reflection(loaders=Names.under("scrapy")),
)
