"""The annotations of Jakarta Persistence."""

from graphy_resolvers.binding.tables import TableCall
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.names import Names

_ANNOTATIONS = ("Table", "SecondaryTable", "JoinTable", "CollectionTable")

FRAMEWORK = Framework(
    name="jpa",
    language="java",
    packages=("jakarta.persistence", "javax.persistence"),
    tables=(
        TableCall(
            Names.within("jakarta.persistence", *_ANNOTATIONS)
            | Names.within("javax.persistence", *_ANNOTATIONS),
            position=None,
            keywords=("name",),
            # Under two wildcard imports of jars that are not on disk, either may have the name.
            if_unresolved=_ANNOTATIONS,
        ),
    ),
)
