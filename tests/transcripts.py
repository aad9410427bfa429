"""Constructed transcripts in the shape that each agent is reported to write.

Also the way in which each agent runs a hook.
"""

import json
import re
import shlex
import uuid

SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
}
SHAPES = ("claude", "codex", "old codex", "cursor")


def claude(role, content, time="2026-09-01T09:00:00.000Z", id=None, **flags):
    message = {"role": role, "content": content} | (
        {"id": id or str(uuid.uuid4())} if role == "assistant" else {}
    )
    return {"type": role, "uuid": str(uuid.uuid4()), "timestamp": time, "message": message, **flags}


def codex(kind, payload, time="2026-09-01T09:00:00.000Z"):
    return {"timestamp": time, "type": kind, "payload": payload}


def text(words, kind="text"):
    return [{"type": kind, "text": words}]


def exchange(shape, asked, answered, time="2026-09-01T09:00:00.000Z"):
    """With the tool noise that lies between a prompt and its answer."""
    if shape == "claude":
        return [
            claude("user", asked, time),
            claude(
                "assistant",
                [{"type": "tool_use", "id": "t", "name": "Grep", "input": {"pattern": "NOISE"}}],
                time,
            ),
            claude("user", [{"type": "tool_result", "tool_use_id": "t", "content": "NOISE"}], time),
            claude("assistant", [{"type": "thinking", "thinking": "NOISE"}, *text(answered)], time),
        ]
    if shape == "cursor":
        return [
            {
                "role": "user",
                "message": {
                    "content": text(
                        f"<timestamp>NOISE</timestamp>\n<user_query>\n{asked}\n</user_query>"
                    )
                },
            },
            {
                "role": "assistant",
                "message": {
                    "content": [
                        *text(f"{answered}\n[REDACTED]"),
                        {"type": "tool_use", "name": "NOISE"},
                    ]
                },
            },
            {"type": "turn_ended", "status": "success"},
        ]

    def shown(role, words):
        if shape == "old codex":
            return "event_msg", {"type": f"{role.lower()}_message", "message": words}
        return "event_msg", {
            "type": "item_completed",
            "item": {"type": f"{role}Message", "content": text(words, "Text")},
        }

    def seen(role, words):
        return "response_item", {
            "type": "message",
            "role": role,
            "content": text(words, "input_text"),
        }

    records = [
        seen("developer", "NOISE"),
        seen("user", "<environment_context>NOISE</environment_context>"),
        seen("user", asked),
        shown("User", asked),
        ("response_item", {"type": "function_call", "name": "NOISE"}),
        shown("Agent", answered),
        seen("assistant", answered),
    ]
    return [codex(kind, payload, time) for kind, payload in records]


def append(path, records):
    with open(path, "ab") as stream:
        stream.write(
            "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode()
        )


def payload(agent, root, transcript, session="s-1", **more):
    given = {"transcript_path": transcript and str(transcript), **more}
    if agent == "cursor":
        return "\ufeff" + json.dumps(
            given
            | {"conversation_id": session, "cursor_version": "3", "workspace_roots": [str(root)]}
        )
    return json.dumps(given | {"session_id": session, "cwd": str(root)})


def capture(repo, transcript, session="s-1", agent="claude"):
    done = repo.run("hook", "capture", input=payload(agent, repo.root, transcript, session))
    assert done.returncode == 0
    return done


def converse(repo, session, *exchanges):
    """Archives a conversation. Each exchange is a prompt, an answer and perhaps a time."""
    path = repo.root.parent / f"{session}.jsonl"
    append(path, [record for each in exchanges for record in exchange("claude", *each)])
    assert capture(repo, path, session).stderr == ""


def archived(repo, session="s-1"):
    return (repo.root / f".claude/recovery/sessions/{session}.md").read_bytes().decode()


def messages_of(conversation):
    """The role and the text of each, read without graphy."""
    parts = re.split(r"\n\n## (User|Assistant) <!-- graphy \S+ \w+ -->\n\n", conversation)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def spoken(repo):
    return messages_of(archived(repo))


def recalled(repo, session="next", **more):
    """All that a start prints."""
    done = repo.run(
        "hook",
        "start",
        "--harness",
        "claude",
        input=payload("claude", repo.root, None, session, **more),
    )
    return done.stdout + done.stderr


def fire(repo, agent, event, transcript, cwd="", **more):
    """Runs the command that is installed for an event. Gives what the model would get."""
    hooks = json.loads((repo.root / SETTINGS[agent]).read_text("utf-8"))["hooks"]
    (group,) = hooks[event[0].lower() + event[1:] if agent == "cursor" else event]
    _, *arguments = shlex.split(group.get("hooks", [group])[0]["command"])
    done = repo.run(*arguments, cwd=cwd, input=payload(agent, repo.root / cwd, transcript, **more))
    assert (done.returncode, done.stderr) == (0, "")
    return (
        json.loads(done.stdout)["additional_context"]
        if agent == "cursor" and done.stdout
        else done.stdout
    )
