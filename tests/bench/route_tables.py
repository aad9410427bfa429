"""Scores an eaten checkout's routes against its own table.

    python tests/bench/route_tables.py CHECKOUT TABLE [--under FOLDER] [--base PATH]

TABLE is an OpenAPI or Swagger file, or lines such as `GET /orders/:id` that the running application
printed. The names of parameters, and a last slash, do not count.
"""

import argparse
import re
from pathlib import Path

import yaml

import graphy

VERBS = ("get", "post", "put", "patch", "delete")


def plain(method, path):
    return method.upper(), re.sub(r"\{[^{}]*\}|:\w+", "{}", path).lower().rstrip("/") or "/"


def served(table):
    text = table.read_text("utf-8-sig")
    if table.suffix not in (".json", ".yaml", ".yml"):
        return {plain(*line.split()) for line in text.splitlines() if line}
    document = yaml.safe_load(text)
    base = document.get("basePath", "").rstrip("/")
    paths = document["paths"].items()
    return {plain(verb, base + path) for path, item in paths for verb in item if verb in VERBS}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--under", default="", help="count only the routes in this folder")
    parser.add_argument("--base", default="", help="what stands before each path of the table")
    options = parser.parse_args()
    rows = graphy.open(options.checkout).routes(limit=0, no_tests=True).rows
    rows = [row for row in rows if row["file"].startswith(options.under)]
    listed = {plain(row["method"], row["path"]) for row in rows}
    truth = {plain(method, options.base + path) for method, path in served(options.table)}
    print(f"{len(truth & listed)} of the table's {len(truth)} are listed")
    for title, routes in (("Not listed", truth - listed), ("Not in the table", listed - truth)):
        print(f"{title}: {', '.join(' '.join(route) for route in sorted(routes)) or 'none'}")


if __name__ == "__main__":
    main()
