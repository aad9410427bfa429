"""Source code that no installed language reads. It is counted, so its absence is no surprise."""

_SUFFIXES = {
    "C": ".c .h", "C++": ".cc .cpp .cxx .hpp .hh", "Cython": ".pyx .pxd", "Dart": ".dart",
    "Elixir": ".ex .exs", "Fortran": ".f .f90", "Haskell": ".hs",
    "Julia": ".jl", "Jupyter": ".ipynb", "Kotlin": ".kt .kts", "Lua": ".lua",
    "Objective-C": ".m .mm", "Perl": ".pl .pm", "PHP": ".php", "R": ".r", "Ruby": ".rb",
    "Scala": ".scala", "shell": ".sh .bash", "Svelte": ".svelte", "Swift": ".swift",
    "Vue": ".vue", "Zig": ".zig",
}  # fmt: skip
TITLES = {suffix: title for title, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
