"""Django's and Jinja's templates. Python's locator takes those that a repo's code renders."""

from graphy_resolvers.languages import python
from graphy_resolvers.plugins.language import Dialect, Language
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.spelling import Quoting, Spelling

LANGUAGE = Language(
    name="jinja",
    title="Jinja",
    suffixes=(),
    dialects=(Dialect("django-template", "Django template", ()),),
    host=python.LANGUAGE.name,
    producer=Lazy("graphy_producers.jinja.produce:produce"),
    shapes=Lazy("graphy_producers.jinja.produce:shapes"),
    semantics=Lazy(f"{__name__}.semantics:TemplateSemantics"),
    conventions=Lazy(f"{__name__}.conventions:TemplateConventions"),
    spelling=Spelling(quoting=Quoting(quotes=())),
    platform=python.LANGUAGE.platform,
)
