"""Prints the environment that sends uv where pip would go, one NAME=VALUE a line.

uv reads none of pip's settings.
"""

import ast
import subprocess
import sys

# pip's setting: uv's variable, and what separates its values.
VARIABLES = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "constraint": ("UV_CONSTRAINT", " "),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "client-cert": ("SSL_CLIENT_CERT", " "),
    "proxy": ("ALL_PROXY", " "),
    "timeout": ("UV_HTTP_TIMEOUT", " "),
    "default-timeout": ("UV_HTTP_TIMEOUT", " "),
}

command = [sys.executable, "-m", "pip", "config", "list"]
listed = subprocess.run(
    command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True, timeout=60
)
settings = dict(line.split("=", 1) for line in listed.stdout.splitlines())
print("UV_INDEX_STRATEGY=unsafe-best-match")  # the best version on any index, which is pip's rule
for section in ("global", "install", ":env:"):  # the last wins
    if ast.literal_eval(settings.get(f"{section}.no-index", "''")).lower() in (
        "1",
        "true",
        "yes",
        "on",
    ):
        print("UV_OFFLINE=1")
    for name, (variable, separator) in VARIABLES.items():
        if value := settings.get(f"{section}.{name}"):
            print(f"{variable}={separator.join(ast.literal_eval(value).split())}")
