"""The MCP server as an agent meets it: latency, tool list, memory, and tokens beside grep's.

python tests/bench/serving.py
"""

import argparse
import itertools
import json
import os
import re
import sys
import time
from statistics import median

from corpora import GRAPHY, HERE, Work, add_work_option, run
from measure import seconds, show

from graphy.features.explore.tokens import count

sys.path.append(str(HERE.parent))
from agent import connected

HTTPX = "httpx-0.28.1"
CALLS = {
    HTTPX: {
        "explore": {"query": "how are redirects followed"},
        "hunt": {"query": "redirect"},
        "explain": {"symbol": "Client.send"},
        "blast": {"symbol": "Client.send", "depth": 3},
        "descend": {"symbol": "Client.send", "depth": 3},
        "walk": {"seed": "httpx.get", "target": "httpx.HTTPTransport.handle_request"},
        "estate": {"sql": "SELECT kind, count(*) FROM nodes GROUP BY 1"},
    },
    "django-5.2.7": {
        "explore": {"query": "how is the CSRF token checked"},
        "hunt": {"query": "csrf"},
        "explain": {"symbol": "django.utils.text.slugify"},
        "blast": {"symbol": "django.utils.text.slugify", "depth": 3},
        "descend": {"symbol": "django.shortcuts.render", "depth": 3},
        "walk": {
            "seed": "django.shortcuts.render",
            "target": "django.template.loader.get_template",
        },
        "estate": {"sql": "SELECT kind, count(*) FROM nodes GROUP BY 1"},
    },
}
# The question, the call, what the reply must hold to count as an answer, and what one would grep
# for.
QUESTIONS = [
    ("How are redirects followed?", "explore", {}, "def _send_handling_redirects", "redirect"),
    ("How is the digest auth header built?", "explore", {}, "def _build_auth_header", "digest"),
    (
        "Where are proxies read from the environment?",
        "explore",
        {},
        "def get_environment_proxies",
        "environment_prox",
    ),
    (
        "Who calls `Client.send`?",
        "blast",
        {"symbol": "Client.send", "depth": 1},
        "Client.stream",
        r"\.send\(",
    ),
    (
        "How does `httpx.get` reach the transport?",
        "walk",
        CALLS[HTTPX]["walk"],
        "_send_single_request",
        "handle_request",
    ),
]


def eaten(work, corpus):
    requirements = ["-r", HERE / f"deps/{corpus}.txt"]
    root = work.copy(work.source(corpus), "served")
    run(GRAPHY, "eat", ".", "--site-packages", work.site_packages(corpus, requirements), cwd=root)
    return root


def latencies(root, calls):
    """Medians of first-time answers: kept walks are dropped before each call."""
    with connected(root) as agent:
        found = {}
        for tool, arguments in calls.items():
            agent.ask(tool, **arguments)
            times = []
            for _ in range(21):
                for kept in root.glob(".graphy/traversals/*"):
                    kept.unlink()
                times.append(
                    seconds(lambda tool=tool, arguments=arguments: agent.ask(tool, **arguments))
                )
            found[tool] = f"{1000 * median(times):.0f} ms"
    return found


def beside_grep(agent, root):
    """`grep -rniE PATTERN httpx/`, then each file that it names, whole."""
    for question, tool, arguments, answer, pattern in QUESTIONS:
        reply = agent.ask(tool, **arguments or {"query": question})
        listing, files = "", ""
        for path in sorted(root.glob("httpx/**/*.py")):
            text = path.read_text("utf-8")
            lines = enumerate(text.split("\n"), 1)
            hits = [
                f"{path.relative_to(root)}:{n}:{line}\n"
                for n, line in lines
                if re.search(pattern, line, re.I)
            ]
            listing, files = listing + "".join(hits), files + text * bool(hits)
        held = "yes" if answer in reply else "no"
        yield [
            question,
            f"`{tool}`",
            f"{count(reply):,}",
            held,
            f"`{pattern}`",
            f"{count(listing + files):,}",
        ]


def soak(agent, root):
    """Memory after each 400 of 2,000 calls, with an edit before every twentieth."""
    path = root / "httpx/_utils.py"
    original, tools = path.read_text("utf-8"), itertools.cycle(CALLS[HTTPX].items())
    for number in range(2000):
        if number % 20 == 0:
            path.write_text(
                f"{original}\n\ndef added_{number}():\n    return to_str(b'')\n", "utf-8"
            )
            assert f"added_{number}" in agent.ask("blast", symbol="httpx._utils.to_str", depth=1)
            continue
        tool, arguments = next(tools)
        agent.ask(
            tool,
            **arguments
            | ({"query": f"{arguments['query']} {number}"} if tool == "explore" else {}),
        )
        if number % 400 == 399:
            processes = [agent.process, *agent.process.children()]
            yield f"{sum(each.memory_info().rss for each in processes) / 1e6:.0f} MB"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_work_option(parser)
    work = Work(parser.parse_args().work)
    os.environ["GRAPHY_HOME"] = str(work.cache)
    rows = [
        [corpus, *latencies(eaten(work, corpus), calls).values()] for corpus, calls in CALLS.items()
    ]
    show(["warm call", *CALLS[HTTPX]], rows)
    root, started = eaten(work, HTTPX), time.perf_counter()
    with connected(root) as agent:
        print(f"\nStart and handshake: {time.perf_counter() - started:.1f} s.")
        listed = json.dumps(
            [tool.model_dump(by_alias=True, exclude_none=True) for tool in agent.tools()]
        )
        print(
            f"The tool list has {count(listed):,} tokens, "
            f"and the instructions {count(agent.client.instructions)}."
        )
        show(
            ["question", "tool", "tokens", "answered", "grep for", "grep and read"],
            list(beside_grep(agent, root)),
        )
        show(
            ["after calls", *(f"{n:,}" for n in range(400, 2001, 400))],
            [["memory", *soak(agent, root)]],
        )


if __name__ == "__main__":
    main()
