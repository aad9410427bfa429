"""What one record of a transcript says. Each agent is known by the shape of its records."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

USER, ASSISTANT = "User", "Assistant"
CLAUDE, CODEX, CURSOR = "Claude Code", "Codex", "Cursor"
# Codex logs each message twice: as an event that the user saw, and as an item that the model saw.
EVENT, COMPLETED_EVENT, ITEM = "event", "completed event", "item"

_ROLES = {"user": USER, "assistant": ASSISTANT}
_CLAUDE_BOOKKEEPING = (
    "summary", "file-history-snapshot", "system", "progress", "queue-operation", "custom-title",
    "ai-title", "agent-name", "last-prompt", "mode", "permission-mode", "pr-link", "cost-state",
    "worktree-state",
)  # fmt: skip
_CLAUDE_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_CLAUDE_OTHER_SENDERS = ("task-notification", "peer", "channel")
_CLAUDE_NOTICES = (
    "<local-command-", "<bash-stdout>", "<bash-stderr>", "<task-notification>",
    "<cross-session-message", "[Request interrupted", "Stop hook feedback:",
    "This session is being continued",
)  # fmt: skip
_INSERTED = r"(?s)(?:\s*+<(system-reminder|ide_opened_file|ide_selection)>.*?</\1>)++\s*"
_COMMAND_TAG = r"(?s)\s*+<command-(name|message|args)>(.*?)</command-\1>"
_REASON_GIVEN = r"(?s)The user doesn't want to .{0,400}?(?:for the rejection:|the user said:)(.*)"

_CODEX_TYPES = (
    "session_meta",
    "turn_context",
    "response_item",
    "event_msg",
    "compacted",
    "world_state",
)
_CODEX_EVENTS = {
    "user_message": USER,
    "agent_message": ASSISTANT,
    "UserMessage": USER,
    "AgentMessage": ASSISTANT,
}
_CODEX_CONTEXT = (
    "<environment_context>", "<permissions instructions>", "<user_instructions>",
    "# AGENTS.md instructions", "<turn_aborted>", "<user_shell_command>",
)  # fmt: skip
_CODEX_REQUEST = r"(?m)^## My request(?: for Codex)?:\s*"


class Speech(NamedTuple):
    """A record of a known shape. Its text is empty if nothing was said in it."""

    agent: str
    role: str = ""
    text: str = ""
    time: str = ""
    id: str = ""  # the record's own, if it has one
    reply: str = ""  # the id that the pieces of one reply share
    log: str = ""  # which of Codex's logs it is in
    as_recorded: str = ""  # the text with the editor's context, where that was cut off
    question: str = ""  # the id of the tool call by which it asks the user something


def speech_of(record: dict[str, Any], questions: Collection[str]) -> Speech | None:
    """None for an unknown shape. `questions` has the ids of tool calls that await an answer."""
    kind, time = record.get("type"), str(record.get("timestamp") or "")
    if kind in _CODEX_TYPES and isinstance(record.get("payload"), dict):
        return _of_codex(kind, record["payload"])._replace(time=time)
    if kind == "message" and "content" in record:  # early Codex wrote its items with no envelope
        return _of_codex("response_item", record)
    if record.get("role") in _ROLES and "message" in record:
        return Speech(CURSOR, _ROLES[record["role"]], _of_cursor(record), time)
    is_message = kind in _ROLES and "message" in record
    if is_message or "attachment" in record or kind in _CLAUDE_BOOKKEEPING:
        speech = _of_claude(record, questions)
        return speech._replace(time=time, id=str(record.get("uuid") or ""))
    return None


def _blocks(content: Any) -> list[dict[str, Any]]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content or () if isinstance(block, dict)]


def _text(block: dict[str, Any]) -> str:
    is_text = str(block.get("type")).lower() in ("text", "input_text", "output_text")
    return block["text"] if is_text and isinstance(block.get("text"), str) else ""


def _texts(content: Any) -> list[str]:
    return [_text(block) for block in _blocks(content)]


def _joined(texts: Iterable[Any]) -> str:
    return "\n\n".join(text for text in texts if isinstance(text, str) and text.strip())


def _of_claude(record: dict[str, Any], questions: Collection[str]) -> Speech:
    kind, attachment = record["type"], record.get("attachment") or {}
    origin = record.get("origin") or attachment.get("origin")
    is_sent_by_other = isinstance(origin, dict) and origin.get("kind") in _CLAUDE_OTHER_SENDERS
    if is_sent_by_other or any(record.get(flag) for flag in _CLAUDE_FLAGS):
        return Speech(CLAUDE)
    if kind == "attachment" and attachment.get("type") == "queued_command":
        return Speech(CLAUDE, USER, _joined(map(_typed, _texts(attachment.get("prompt")))))
    if kind == "system" and record.get("subtype") == "local_command":
        return Speech(CLAUDE, USER, _slash_command(str(record.get("content"))))
    if kind == "assistant":
        return _reply(record["message"])
    if kind != "user":
        return Speech(CLAUDE)
    texts = []
    for block in _blocks(record["message"].get("content")):
        if block.get("type") == "tool_result":
            texts.append(_told_to_tool(block, record.get("toolUseResult"), questions))
        else:
            texts.append(_typed(_text(block)))
    return Speech(CLAUDE, USER, _joined(texts))


def _reply(message: dict[str, Any]) -> Speech:
    """Plans and questions are put to the user through tools, and are speech all the same."""
    texts, question = [], ""
    for block in _blocks(message.get("content")):
        given = block["input"] if isinstance(block.get("input"), dict) else {}
        if block.get("name") == "ExitPlanMode":
            texts.append(given.get("plan"))
        elif block.get("name") == "AskUserQuestion":
            texts += [each.get("question") for each in _blocks(given.get("questions"))]
            question = str(block.get("id"))
        else:
            texts.append(_text(block))
    if message.get("model") == "<synthetic>" and texts == ["No response requested."]:
        return Speech(CLAUDE)
    reply = str(message.get("id") or "")
    return Speech(CLAUDE, ASSISTANT, _joined(texts), reply=reply, question=question)


def _told_to_tool(block: dict[str, Any], result: Any, questions: Collection[str]) -> str:
    """The user's words in a tool's result: answers to questions, or why they refused the call."""
    result = result if isinstance(result, dict) else {}
    is_answer = block.get("tool_use_id") in questions or result.keys() >= {"questions", "answers"}
    if is_answer and isinstance(result.get("answers"), dict):
        return _joined(_answer(question, result) for question in result["answers"])
    if not is_answer and not block.get("is_error"):
        return ""
    text = _joined(_texts(block.get("content")))
    if not block.get("is_error"):
        answers = text.removeprefix("User has answered your questions: ")
        return answers.removesuffix(". You can now continue with the user's answers in mind.")
    reason = re.match(_REASON_GIVEN, text)
    return reason[1].partition("\n\nNote: The user's next message")[0].strip() if reason else ""


def _answer(question: str, result: dict[str, Any]) -> str:
    chosen = result["answers"][question]
    annotation = (result.get("annotations") or {}).get(question) or {}
    words = ", ".join(map(str, chosen)) if isinstance(chosen, list) else str(chosen)
    return _joined([f"> {question}", words, annotation.get("notes")])


def _typed(text: str) -> str:
    """What the person typed, of what Claude Code records as theirs."""
    if not text.lstrip().startswith("<"):
        return "" if text.lstrip().startswith(_CLAUDE_NOTICES) else text
    if inserted := re.match(_INSERTED, text):
        text = text[inserted.end() :]
    if text.lstrip().startswith("<bash-input>"):
        return "!" + text.lstrip().removeprefix("<bash-input>").partition("</bash-input>")[0]
    return "" if text.lstrip().startswith(_CLAUDE_NOTICES) else _slash_command(text) or text


def _slash_command(text: str) -> str:
    """`/name args`, if the text is nothing but a command's tags."""
    tags, at = {}, 0
    while tag := re.compile(_COMMAND_TAG).match(text, at):
        tags[tag[1]] = tag[2]
        at = tag.end()
    if not tags or text[at:].strip():
        return ""
    name = (tags.get("name") or tags.get("message", "")).strip().lstrip("/")
    return f"/{name} {tags.get('args', '')}".strip()


def _of_codex(kind: str, payload: dict[str, Any]) -> Speech:
    if kind == "event_msg" and payload.get("type") == "item_completed":
        item = payload["item"]
        if item.get("type") == "Plan":
            text = _joined([item.get("text")])
            id = f"{item.get('id')} {text}"
            return Speech(CODEX, ASSISTANT, text, id=id, log=COMPLETED_EVENT)
        role = _CODEX_EVENTS.get(item.get("type"))
        return _codex_message(COMPLETED_EVENT, role, item.get("content"))
    if kind == "event_msg":
        role = _CODEX_EVENTS.get(payload.get("type", ""))
        return _codex_message(EVENT, role, payload.get("message"))
    if kind == "response_item" and payload.get("type") == "message":
        return _codex_message(ITEM, _ROLES.get(payload.get("role", "")), payload.get("content"))
    return Speech(CODEX)


def _codex_message(log: str, role: str | None, content: Any) -> Speech:
    if not role:
        return Speech(CODEX)
    texts = _texts(content)
    if role == USER and log == ITEM:
        texts = [text for text in texts if not text.lstrip().startswith(_CODEX_CONTEXT)]
    text = _joined(texts)
    # The editor's context comes first, under headings such as `# Context from my IDE setup:`.
    may_have_context = role == USER and text.lstrip().startswith(("#", "<"))
    if may_have_context and (request := re.search(_CODEX_REQUEST, text)):
        return Speech(CODEX, role, text[request.end() :], log=log, as_recorded=text)
    return Speech(CODEX, role, text, log=log)


def _of_cursor(record: dict[str, Any]) -> str:
    message = record["message"]
    text = _joined(_texts(message.get("content") if isinstance(message, dict) else message))
    if record["role"] == "user":
        query, is_closed, _ = text.partition("<user_query>")[2].rpartition("</user_query>")
        if is_closed:
            return query.removeprefix("\n").removesuffix("\n")
        text = re.sub(r"\A\s*<timestamp>.*?</timestamp>\s*", "", text)
    if text.rstrip().endswith("[REDACTED]"):
        return text.rstrip().removesuffix("[REDACTED]").rstrip()
    return text
