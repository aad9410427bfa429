"""Prints resolvers/graphy_resolvers/languages/csharp/framework.txt from a .NET SDK.

usage: python framework_names.py DOTNET_ROOT
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

SYSTEM = """
    Buffers Buffers.Binary Buffers.Text Collections Collections.Concurrent Collections.Frozen
    Collections.Generic Collections.Immutable Collections.ObjectModel Collections.Specialized
    ComponentModel ComponentModel.DataAnnotations ComponentModel.DataAnnotations.Schema Data
    Data.Common Diagnostics Diagnostics.CodeAnalysis Diagnostics.Contracts Diagnostics.Metrics
    Dynamic Globalization IO IO.Compression Linq Linq.Expressions Net Net.Http Net.Http.Headers
    Net.Http.Json Net.Sockets Numerics Reflection Reflection.Emit Runtime.CompilerServices
    Runtime.ExceptionServices Runtime.InteropServices Runtime.Serialization Runtime.Versioning
    Security Security.Claims Security.Cryptography Text Text.Json Text.Json.Nodes
    Text.Json.Serialization Text.RegularExpressions Threading Threading.Channels Threading.Tasks Xml
    Xml.Linq Xml.Serialization
"""
MICROSOFT = """
    AspNetCore.Authorization AspNetCore.Builder AspNetCore.Hosting AspNetCore.Http
    AspNetCore.Http.HttpResults AspNetCore.Mvc AspNetCore.Routing Extensions.Configuration
    Extensions.DependencyInjection Extensions.Hosting Extensions.Logging Extensions.Options
"""
LISTED = {
    "System",
    *(f"System.{e}" for e in SYSTEM.split()),
    *(f"Microsoft.{e}" for e in MICROSOFT.split()),
}


def main(root):
    types = defaultdict(set)
    for path in Path(root).glob("packs/*.Ref/*/ref/*/*.xml"):
        for namespace, name in re.findall(
            r'<member name="T:([\w.]+)\.([\w`]+)"', path.read_text("utf-8-sig")
        ):
            types[namespace].add(name.replace("`", "#"))
    print(
        "# The names of the types in the commonest namespaces of .NET, "
        "as its reference assemblies have them."
    )
    print("# tests/bench/oracles/framework_names.py prints this file.")
    for namespace in sorted(LISTED):
        print(namespace, *sorted(types[namespace]))


if __name__ == "__main__":
    main(sys.argv[1])
