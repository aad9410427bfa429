"""What was said in a transcript of Claude Code, Codex or Cursor, each of which is known by its shape."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

USER, ASSISTANT = "User", "Assistant"
_ROLES = {"user": USER, "assistant": ASSISTANT}
_CODEX_TYPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_CODEX_EVENTS = {"user_message": USER, "agent_message": ASSISTANT, "UserMessage": USER, "AgentMessage": ASSISTANT}
_CODEX_CONTEXT = (
    "<environment_context>",
    "<permissions instructions>",
    "<user_instructions>",
    "# AGENTS.md instructions",
)
_NOTICES = (
    "<local-command-", "<task-notification>", "<cross-session-message", "[Request interrupted", "Stop hook feedback:",
    "This session is being continued",
)  # fmt: skip
_INSERTED = r"\A(?:\s*<(system-reminder|ide_opened_file|ide_selection)>.*?</\1>)+\s*"
_COMMAND_TAG = r"<command-(name|message|args)>(.*?)</command-\1>"


class Message(NamedTuple):
    role: str
    text: str
    time: str  # as the transcript gives it, if it does
    key: str  # the same in every reading of the transcript
    reply: str = ""  # the id that the pieces of one reply share


class Reader:
    """Takes a transcript a batch of lines at a time. `state` is all that it needs in order to go on."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.agent: str = state.get("agent", "")
        self.last: Message | None = Message(*state["last"]) if state.get("last") else None
        self.has_events: bool = state.get("has_events", False)
        self.lines = self.unreadable = 0

    @property
    def state(self) -> dict[str, Any]:
        return {"agent": self.agent, "last": self.last, "has_events": self.has_events}

    def read(self, lines: Iterable[bytes]) -> list[Message]:
        """A message that goes on from the last batch comes again, whole."""
        said: list[tuple[str, str, str, dict[str, Any]]] = []
        for line in filter(bytes.strip, lines):
            self.lines += 1
            try:
                record = json.loads(line.decode("utf-8-sig", "replace"))
                source, role, text = self._said(record)
            except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
                self.unreadable += 1
                continue
            if role and text.strip():
                said.append(
                    (source, role, text, {key: record.get(key) for key in ("uuid", "timestamp")} | _reply_of(record))
                )
        # Codex logs each message twice. What the model saw is used only where what the user saw is missing.
        self.has_events |= any(source.startswith("event") for source, _, _, _ in said)
        messages: list[Message] = []
        before = ""
        for source, role, text, about in said:
            is_echo = self.last and source != before and before and (self.last.role, self.last.text) == (role, text)
            if not (source == "item" and self.has_events):
                before = source
                if not is_echo:
                    self._add(messages, role, text, about)
        return messages

    def _add(self, messages: list[Message], role: str, text: str, about: dict[str, Any]) -> None:
        last, reply = self.last, str(about["reply"] or "")
        if last and reply and reply == last.reply:
            is_repeat = f"\n\n{text}\n\n" in f"\n\n{last.text}\n\n" or last.text.startswith(text)
            before, _, piece = last.text.rpartition("\n\n")
            if text.startswith(last.text):
                merged = text
            elif before and text.startswith(piece):
                merged = f"{before}\n\n{text}"
            else:
                merged = last.text if is_repeat else f"{last.text}\n\n{text}"
            self.last = last._replace(text=merged)
            del messages[-1:]
        else:
            identity = about["uuid"] or (role, text, last and last.key)
            key = hashlib.sha256(ascii(identity).encode()).hexdigest()[:12]
            self.last = Message(role, text, str(about["timestamp"] or ""), key, reply)
        messages.append(self.last)

    def _said(self, record: dict[str, Any]) -> tuple[str, str | None, str]:
        kind = record.get("type")
        if kind in _CODEX_TYPES and isinstance(record.get("payload"), dict):
            self.agent = "Codex"
            return _of_codex(kind, record["payload"])
        if record.get("role") in _ROLES and "message" in record:
            self.agent = "Cursor"
            return "cursor", _ROLES[record["role"]], _of_cursor(record)
        if (kind in _ROLES and "message" in record) or "attachment" in record:
            self.agent = "Claude Code"
            return "claude", _ROLES.get(str(kind), USER), _of_claude(record)
        return "", None, ""


def _reply_of(record: dict[str, Any]) -> dict[str, Any]:
    return {"reply": record["message"].get("id") if record.get("type") == "assistant" else None}


def _texts(content: Any) -> list[str]:
    if isinstance(content, str):
        return [content]
    blocks = (block for block in content or () if isinstance(block, dict) and isinstance(block.get("text"), str))
    return [
        block["text"] for block in blocks if str(block.get("type")).lower() in ("text", "input_text", "output_text")
    ]


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(text for text in texts if text.strip())


def _of_claude(record: dict[str, Any]) -> str:
    attachment = record.get("attachment") if record["type"] == "attachment" else None
    origin = record.get("origin") or (attachment or {}).get("origin")
    is_sent_by_other = isinstance(origin, dict) and origin.get("kind") in ("task-notification", "peer", "channel")
    if is_sent_by_other or any(record.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary")):
        return ""
    if attachment:
        return (
            _joined(map(_typed, _texts(attachment.get("prompt")))) if attachment.get("type") == "queued_command" else ""
        )
    texts = _texts(record["message"].get("content"))
    return _joined(map(_typed, texts) if record["type"] == "user" else texts)


def _typed(text: str) -> str:
    """What the person typed, of what Claude Code records as theirs."""
    if text.lstrip().startswith("<"):
        text = re.sub(_INSERTED, "", text, flags=re.DOTALL)
    if text.lstrip().startswith("<command-") and not re.sub(_COMMAND_TAG, "", text, flags=re.DOTALL).strip():
        tags = dict(re.findall(_COMMAND_TAG, text, re.DOTALL))
        return f"/{(tags.get('name') or tags.get('message', '')).strip().lstrip('/')} {tags.get('args', '')}".strip()
    return "" if text.lstrip().startswith(_NOTICES) else text


def _of_codex(kind: str, payload: dict[str, Any]) -> tuple[str, str | None, str]:
    if kind == "event_msg" and payload.get("type") == "item_completed":
        item = payload["item"]
        role = _CODEX_EVENTS.get(item.get("type"))
        return "event item", role, _joined(_texts(item.get("content"))) if role else ""
    if kind == "event_msg":
        role = _CODEX_EVENTS.get(payload.get("type", ""))
        return "event", role, _joined(_texts(payload.get("message"))) if role else ""
    if kind == "response_item" and payload.get("type") == "message":
        role, texts = _ROLES.get(payload.get("role", "")), _texts(payload.get("content"))
        return (
            "item",
            role,
            _joined(text for text in texts if role != USER or not text.lstrip().startswith(_CODEX_CONTEXT)),
        )
    return "", None, ""


def _of_cursor(record: dict[str, Any]) -> str:
    message = record["message"]
    text = _joined(_texts(message.get("content") if isinstance(message, dict) else message))
    if record["role"] == "user" and (
        query := re.search(r"<user_query>\n?(.*?)\n?</user_query>(?!.*</user_query>)", text, re.DOTALL)
    ):
        return query[1]
    text = re.sub(r"\A\s*<timestamp>.*?</timestamp>\s*", "", text) if record["role"] == "user" else text
    return text.rstrip().removesuffix("[REDACTED]").rstrip() if text.rstrip().endswith("[REDACTED]") else text
