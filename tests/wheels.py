"""Wheels for the real pip, and a folder of them in place of an index."""

import zipfile
from textwrap import dedent


def build_wheel(folder, name, version, source="def work(): ...\n", requires=()):
    """`source` is the package's `__init__.py`, or all the wheel's code by path."""
    info = f"{name}-{version}.dist-info"
    metadata = [
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}",
        *(f"Requires-Dist: {r}" for r in requires),
    ]
    files = {f"{name}/__init__.py": source} if isinstance(source, str) else dict(source)
    files[f"{info}/METADATA"] = "\n".join(metadata) + "\n"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))
    built = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(built, "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, dedent(text))
    return built
