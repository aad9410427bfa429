"""The size of Django's page, and the time from opening it until a search has been answered.

python tests/bench/page.py
"""

import argparse
import os
import sys
from statistics import median

from corpora import HERE, Work, add_work_option
from measure import seconds, show

import graphy

sys.path.append(str(HERE.parent))
from browser import launched, load, search


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_work_option(parser)
    work, corpus = Work(parser.parse_args().work), "django-5.2.7"
    os.environ["GRAPHY_HOME"] = str(work.cache)
    root = work.copy(work.source(corpus), "django")
    graphy.eat(root, site_packages=work.site_packages(corpus, ["-r", HERE / f"deps/{corpus}.txt"]))
    written = []
    writing = seconds(lambda: written.extend(graphy.open(root).showcase().rows))
    (row,), times = written, []
    with launched() as browser:
        for _ in range(5):
            page = browser.new_page()
            drawn = seconds(lambda page=page: load(page, row["file"]))
            chosen = seconds(
                lambda page=page: (
                    search(page, "text.slugify"),
                    page.wait_for_selector("text=Blast radius"),
                )
            )
            times.append((drawn, drawn + chosen))
            page.close()
    figures = [f"{row['definitions']:,}", f"{row['bytes'] / 1e6:.1f} MB", f"{writing:.0f} s"]
    header = ["definitions", "size", "written in", "map drawn after", "a search answered after"]
    show(header, [[*figures, *(f"{median(each):.1f} s" for each in zip(*times, strict=True))]])


if __name__ == "__main__":
    main()
