"""Draws request edges at random from eaten checkouts, each with its line of code, to be labelled.

python tests/bench/request_sample.py CHECKOUT... [--each N] [--seed N]
"""

import argparse
from pathlib import Path
from random import Random

import graphy
from graphy.query.routes import title_of

EDGES = "SELECT file, line, dst, certainty FROM adj WHERE rule = 'request' ORDER BY ALL"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for checkout in options.checkouts:
        edges = graphy.open(checkout).sql(EDGES).rows
        print(f"{checkout.name}: {len(edges)} edges")
        for edge in Random(options.seed).sample(edges, min(options.each, len(edges))):
            lines = (checkout / edge["file"]).read_text("utf-8-sig").split("\n")
            code = " ".join(" ".join(lines[edge["line"] - 1 : edge["line"] + 2]).split())
            route = f"{title_of(edge['dst'])} [{edge['certainty']}]"
            print(f"  {edge['file']}:{edge['line']}  {route}\n      {code[:160]}")


if __name__ == "__main__":
    main()
