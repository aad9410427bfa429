"""Text as an editor holds it in the middle of a change."""

import re


def damaged(text, chance):
    """Cut short, or with some words missing or moved."""
    words = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(words) or 1)
        words[start : start + chance.choice((1, 1, 3, 10, 1000))] = chance.choices(
            words or [""], k=chance.randint(0, 2)
        )
    return "".join(words)
