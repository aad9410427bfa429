"""Writes the C# class that a Razor file stands for."""

from __future__ import annotations

import hashlib
import re

from graphy_producers.csharp import razor
from graphy_producers.csharp.razor.document import Document, Word
from graphy_producers.syntax.rewriting import Rewriting, Role

# By suffix, the method that the template is compiled to.
RENDERERS = {razor.COMPONENT: "BuildRenderTree", razor.VIEW: "ExecuteAsync"}
_COMPONENTS = "global::Microsoft.AspNetCore.Components"
_MVC = "global::Microsoft.AspNetCore.Mvc"
_CONSTRAINT = re.compile(r"\bwhere\b")


class Translation(Rewriting):
    def __init__(self, text: str, document: Document, path: str) -> None:
        super().__init__(text)
        self._document = document
        self._suffix = razor.suffix_of(path)
        self._is_for_folder = razor.is_folder_file(path)
        self._end = max(len(text.rstrip()) - 1, 0)
        self._each("using", "global using" if self._is_for_folder else "using", ";")
        self.write(f"namespace {razor.HOME} {{", 0, Role.GLUE)
        self._header(razor.class_name(path))
        self._each("inject", "protected", "{ get; set; }")
        for piece in document.members:
            self.write(*piece)
        if not self._is_for_folder:
            self._renderer()
        self.write("}}", self._end, Role.GLUE)

    def source(self) -> str:
        return "\n" * (self.first_moved - 1) + "\n".join(self.pieces)

    def _around(self, before: str, word: Word, after: str) -> None:
        self.write(before, word.offset, Role.GLUE)
        self.write(word.text, word.offset)
        self.write(after, word.offset, Role.GLUE)

    def _arguments(self, keyword: str) -> list[Word]:
        return [word for word in self._document.directives.get(keyword, ()) if word.text]

    def _each(self, keyword: str, before: str, after: str) -> None:
        for word in self._arguments(keyword):
            self._around(before, word, after)

    def _header(self, name: str) -> None:
        self._each("attribute", "", "")
        self._each("layout", f"[{_COMPONENTS}.Layout(typeof(", "))]")
        self._each("page", f"[{_COMPONENTS}.Route(", ")]")
        parameters = [word.text.split()[0] for word in self._arguments("typeparam")]
        listed = f"<{', '.join(parameters)}>" if parameters else ""
        self.write(f"public partial class {name}{listed} :", 0, Role.GLUE)
        if bases := self._arguments("inherits"):
            self._around("", bases[-1], "")
        elif self._suffix == razor.COMPONENT:
            self.write(f"{_COMPONENTS}.ComponentBase", 0, Role.GLUE)
        else:
            self.write(f"{_MVC}.Razor.RazorPage", 0, Role.GLUE)
        self._each("implements", ",", "")
        for word in self._arguments("typeparam"):
            if found := _CONSTRAINT.search(word.text):
                self.write(word.text[found.start() :], word.offset + found.start())
        self.write("{", 0, Role.GLUE)

    def _renderer(self) -> None:
        """It holds a digest of the markup, so that an edit of that is one of the method."""
        template = self._document.template
        digest = hashlib.blake2b("\0".join(self._document.markup).encode(), digest_size=8)
        self.write(f"protected override void {RENDERERS[self._suffix]}() {{", 0, Role.GLUE)
        self.write(f'__use("{digest.hexdigest()}");', 0, Role.GLUE)
        if self._suffix == razor.VIEW:
            for model in self._arguments("model")[-1:]:
                self._around("", model, "Model = default;")
                helper = f"{_MVC}.Rendering.IHtmlHelper<{model.text}> Html = default;"
                self.write(helper, model.offset, Role.GLUE)
        self._each("rendermode", "__use(", ");")
        for piece in template:
            self.write(*piece)
        self.write("}", self._end, Role.GLUE)
