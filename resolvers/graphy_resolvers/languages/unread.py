"""Source code that no installed language reads. It is counted, so its absence is no surprise."""

_SUFFIXES = {
    "C": ".c .h", "C++": ".cc .cpp .cxx .hpp .hh", "Clojure": ".clj .cljs",
    "CoffeeScript": ".coffee", "Cython": ".pyx .pxd", "Dart": ".dart", "Elixir": ".ex .exs",
    "Erlang": ".erl", "F#": ".fs .fsx", "Fortran": ".f .f90", "GraphQL": ".graphql .gql",
    "Groovy": ".groovy", "Haskell": ".hs", "Julia": ".jl",
    "Kotlin": ".kt .kts", "Lua": ".lua", "MDX": ".mdx", "Objective-C": ".m .mm",
    "OCaml": ".ml .mli", "Perl": ".pl .pm", "PHP": ".php", "PowerShell": ".ps1",
    "R": ".r", "Ruby": ".rb", "Scala": ".scala", "shell": ".sh .bash .zsh",
    "Swift": ".swift", "templ": ".templ", "Visual Basic": ".vb", "Zig": ".zig",
}  # fmt: skip
TITLES = {suffix: title for title, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

# By the program that a script's first line names.
INTERPRETERS = {
    "bash": "shell", "sh": "shell", "zsh": "shell", "dash": "shell", "ksh": "shell",
    "perl": "Perl", "php": "PHP", "ruby": "Ruby",
}  # fmt: skip
OTHER_SCRIPT = "script"

# The language whose definitions each can import, and so depend on unseen.
IMPORTS_FROM = {
    **dict.fromkeys(("CoffeeScript", "MDX"), "typescript"),
    **dict.fromkeys(("Clojure", "Groovy", "Kotlin", "Scala"), "java"),
    **dict.fromkeys(("F#", "Visual Basic"), "csharp"),
    "Cython": "python",
    "templ": "go",
}
# These describe or start programs. They may name a definition, but hold no code that rules cover.
GLUE = frozenset({"GraphQL", "PowerShell", "shell", OTHER_SCRIPT})
