"""Turns a transcript's lines into messages: each once, whole, masked, and with a key."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from graphy.features.memory.masking import masked
from graphy.features.memory.records import CODEX, COMPLETED_EVENT, EVENT, ITEM, Speech, speech_of

_OPEN_QUESTIONS = 10


class Message(NamedTuple):
    role: str
    text: str
    time: str  # as the transcript gives it, if it does
    key: str  # the same in every reading of the transcript, and in every version of graphy
    reply: str = ""  # the id that the pieces of one reply share


class Reader:
    """Takes a transcript a batch of lines at a time. A new one can go on from its `state`."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.agent: str = state.get("agent", "")
        self.last = Message(*map(str, state["last"])) if state.get("last") else None
        self.lines = self.unreadable = 0
        self.has_unknown_messages = False
        self._has_events: bool = state.get("has_events", False)
        self._questions = [*map(str, state.get("questions", []))]
        self._previous_key: str | None = state.get("previous_key", self.last and self.last.key)

    @property
    def state(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "last": self.last,
            "has_events": self._has_events,
            "questions": self._questions,
            "previous_key": self._previous_key,
        }

    def read(self, lines: Iterable[bytes]) -> list[Message]:
        """A message that goes on from the last batch comes again, whole."""
        said = [speech for line in lines if line.strip() and (speech := self._speech(line))]
        # Of Codex's logs, what the model saw is used only where what the user saw is missing.
        self._has_events |= any(speech.log in (EVENT, COMPLETED_EVENT) for speech in said)
        messages: list[Message] = []
        log_before = ""
        for speech in said:
            if speech.log == ITEM and self._has_events:
                continue
            last, text = self.last, masked(speech.text)
            is_from_other_log = log_before not in ("", speech.log)
            log_before = speech.log
            if last and is_from_other_log and (last.role, last.text) == (speech.role, text):
                continue
            if last and speech.reply and speech.reply == last.reply:
                self.last = last._replace(text=_merged(last.text, text))
                del messages[-1:]
            else:
                self.last = Message(speech.role, text, speech.time, self._key(speech), speech.reply)
            messages.append(self.last)
        return messages

    def _speech(self, line: bytes) -> Speech | None:
        self.lines += 1
        try:
            record = json.loads(line.decode("utf-8-sig", "replace"))
            speech = speech_of(record, self._questions)
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            self.unreadable += 1
            return None
        if not speech:
            self.has_unknown_messages |= bool(record.keys() & {"message", "content", "text"})
            return None
        if speech.role or not self.agent:
            self.agent = speech.agent
        if speech.question:
            self._questions = [*self._questions, speech.question][-_OPEN_QUESTIONS:]
        return speech if speech.text.strip() else None

    def _key(self, speech: Speech) -> str:
        """From the record's id, or else from its text and the key before it."""
        identity = speech.id or (speech.role, speech.as_recorded or speech.text, self._previous_key)
        key = hashlib.sha256(ascii(identity).encode()).hexdigest()[:12]
        # Archives exist that lack Codex's plans, and their keys must still fit.
        if not (speech.agent == CODEX and speech.id):
            self._previous_key = key
        return key


def _merged(so_far: str, text: str) -> str:
    """A reply's text, with its next record.

    After the pieces `A` and `B`, the record may add `C`, repeat `A`, or be a longer snapshot: of
    the last piece (`B and more`) or of both.
    """
    before, _, piece = so_far.rpartition("\n\n")
    if text.startswith(so_far):
        return text
    if before and text.startswith(piece):
        return f"{before}\n\n{text}"
    is_repeat = f"\n\n{text}\n\n" in f"\n\n{so_far}\n\n" or so_far.startswith(text)
    return so_far if is_repeat else f"{so_far}\n\n{text}"
