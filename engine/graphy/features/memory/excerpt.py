"""Cuts the end of a conversation down to what an agent takes at the start of a session.

Whole exchanges are dropped first, the oldest first. If even the last answered one is too long, the
messages between its prompt and its answer go next. Then the longest messages lose their middles.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from graphy.features.memory.archive import Said
from graphy.features.memory.records import ASSISTANT, USER

_MOST_BYTES = 9000  # Claude Code takes 10,000 characters
_MOST_CODEX_TOKENS = 2400
_MOST_MESSAGES = 300  # more would not fit, however short
_SHORTEST = 20  # characters of a message
_CUT = "\n[… cut here; the file has all of it …]\n"


def excerpt(opening: str, said: Sequence[Said], is_claude: bool) -> str:
    def fits(text: str) -> bool:
        if len(text.encode()) > _MOST_BYTES:
            return False
        return is_claude or _most_tokens(text) <= _MOST_CODEX_TOKENS

    answers = [at for at, each in enumerate(said) if each.role == ASSISTANT]
    answer = answers[-1] if answers else len(said) - 1
    prompts = [at for at, each in enumerate(said[: answer + 1]) if each.role == USER] or [0]
    best = ""
    for prompt in reversed(prompts):
        text = _shown(opening, said[prompt:])
        if not fits(text):
            break
        best = text
    return best or _shortened(opening, said[prompts[-1] :], answer - prompts[-1], fits)


def _shortened(opening: str, said: Sequence[Said], answer: int, fits: Callable[[str], bool]) -> str:
    """The first message, the answer at this position and the last message are always kept."""
    kept = {0, answer, len(said) - 1}
    optional = [at for at in range(len(said)) if at not in kept][-_MOST_MESSAGES:]
    longest = _MOST_BYTES
    while True:
        messages = [said[at] for at in sorted([*kept, *optional])]
        if len(messages) < len(said):
            messages[0] = messages[0]._replace(text=messages[0].text + _CUT)
        text = _shown(opening, [_without_middle(each, longest) for each in messages])
        if fits(text) or longest < _SHORTEST:
            return text
        if optional:
            del optional[0]
        else:
            longest = longest * 9 // 10


def _without_middle(message: Said, longest: int) -> Said:
    if len(message.text) <= longest:
        return message
    half = longest // 2
    return message._replace(text=message.text[:half] + _CUT + message.text[-half:])


def _shown(opening: str, messages: Sequence[Said]) -> str:
    sections = (f"## {each.role}, {each.time}\n{each.text}" for each in messages)
    return "\n\n".join([opening, *sections]) + "\n"


def _most_tokens(text: str) -> int:
    """More than a tokenizer is likely to find, without the time that one takes to load."""
    ascii_pieces = re.findall(r"[a-z]{1,3}|  +|[!-~\t\n\r]", text)
    other_bytes = len(text.encode()) - len(text.encode("ascii", "ignore"))
    return len(ascii_pieces) + other_bytes
