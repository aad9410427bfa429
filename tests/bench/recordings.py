"""Captures real Claude Code and Codex transcripts through the hook, and checks the archive.

python tests/bench/recordings.py FOLDER...

The check shares no code with graphy, and reads Codex's other log: what the model saw, where graphy
prefers what the user saw. Each thing said must be in the archive, in order, under its role. With
all of those taken out, nothing may be left, so no tool output is kept and nothing is there twice.
Blanks do not count."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpora import GRAPHY, HERE

sys.path.append(str(HERE.parent))
from transcripts import messages_of, payload

MASK = "[masked]"
HARNESS_TAGS = (
    "system-reminder|ide_opened_file|ide_selection|local-command-\\w+|bash-stdout|bash-stderr|task-notification"
    "|command-message|environment_context|user_instructions|turn_aborted|user_shell_command"
)
HARNESS_NOTICES = ("[Request interrupted", "# AGENTS.md instructions", "Stop hook feedback:")


def typed(text):
    text = re.sub(rf"<({HARNESS_TAGS})>.*?</\1>", "", text, flags=re.DOTALL).replace(
        "<bash-input>", "!"
    )
    text = re.sub("<command-name>/?", "/", text)
    text = re.sub(
        r"</?(command-name|command-args|bash-input)>",
        "",
        text.rpartition("## My request for Codex:")[2],
    )
    return "" if text.strip().startswith(HARNESS_NOTICES) else text


def claude_said(record):
    if any(
        record.get(flag)
        for flag in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
    ):
        return
    if record.get("attachment", {}).get("type") == "queued_command":
        role, content = "User", record["attachment"]["prompt"]
    elif record.get("subtype") == "local_command":
        role, content = "User", record["content"]
    elif record.get("type") in ("user", "assistant"):
        role, content = record["type"].title(), record["message"]["content"]
    else:
        return
    for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
        if block["type"] == "text":
            yield role, typed(block["text"]) if role == "User" else block["text"]
        elif block.get("name") == "ExitPlanMode":
            yield role, block["input"].get("plan", "")
        elif block.get("name") == "AskUserQuestion":
            yield from ((role, each["question"]) for each in block["input"].get("questions", []))
        elif str(block.get("content")).startswith("User has answered your questions"):
            pairs = re.findall(r'"(.*?)"="(.*?)"[,.] ', block["content"])
            yield from ((role, f"> {question} {answer}") for question, answer in pairs)
        elif block.get("is_error"):
            yield role, str(block["content"]).partition("reason for the rejection:")[2]


def codex_said(record):
    item = record.get("payload", record)
    if item.get("type") == "message" and item["role"] in ("user", "assistant"):
        for block in item["content"]:
            text = block.get("text", "")
            yield item["role"].title(), typed(text) if item["role"] == "user" else text


def is_tool_output(record):
    content = record.get("message", {}).get("content")
    has_result = isinstance(content, list) and any(
        block["type"] == "tool_result" for block in content
    )
    return has_result or str(record.get("payload", record).get("type")).endswith("call_output")


def squeezed(text):
    """Codex shows a plan with or without its tags."""
    return "".join(re.sub("</?proposed_plan>", "", text).split())


def compare(said, kept):
    """What is lost, and what is kept that nobody said."""
    left = "".join(f"\0{role}\0{squeezed(text)}" for role, text in kept)
    lost, extra = [], []
    for role, text in said:
        if found := find(squeezed(text), role, left):
            extra.append(left[: found.start])
            left = f"\0{role}\0{left[found.stop :]}"
        else:
            lost.append(text)
    leftovers = (re.sub("\0\\w+\0", "", each) for each in [*extra, left])
    return lost, [each for each in leftovers if each]


def find(text, role, kept):
    """Where a message of that role begins with the text, or is the text with some of it masked."""
    for message in re.finditer(f"\0{role}\0([^\0]+)", kept):
        if message[1].startswith(text):
            return range(message.start(), message.start(1) + len(text))
        if MASK in message[1] and re.fullmatch(
            ".+?".join(map(re.escape, message[1].split(MASK))), text
        ):
            return range(*message.span())
    return None


def captured(transcript, scratch):
    """The messages in the archive, and the hook's complaint."""
    root = tempfile.mkdtemp(dir=scratch)
    done = subprocess.run(
        [GRAPHY, "hook", "capture"],
        input=payload("claude", root, transcript.resolve()),
        env=os.environ | {"GRAPHY_HOME": f"{scratch}/home", "CLAUDE_PROJECT_DIR": root},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        check=True,
    )
    files = Path(root).glob(".claude/recovery/sessions/*.md")
    return [
        message for file in files for message in messages_of(file.read_bytes().decode())
    ], done.stderr.strip()


def check(transcript, scratch):
    """The agent, and its counts."""
    records = [json.loads(line) for line in transcript.read_bytes().splitlines() if line.strip()]
    is_codex = any("payload" in record or "record_type" in record for record in records)
    reading = codex_said if is_codex else claude_said
    once = {record.get("uuid") or number: record for number, record in enumerate(records)}.values()
    said = [(role, text) for record in once for role, text in reading(record) if squeezed(text)]
    kept, complaint = captured(transcript, scratch)
    lost, extra = compare(said, kept)
    for fault, texts in (
        ("lost", lost),
        ("not said", extra),
        ("warning", filter(None, [complaint])),
    ):
        for text in texts:
            print(f"{transcript}: {fault}: {text[:120]!r}", file=sys.stderr)
    return "Codex" if is_codex else "Claude Code", {
        "transcripts": 1,
        "with speech": bool(said),
        "records": len(records),
        "tool results": sum(map(is_tool_output, records)),
        "said": len(said),
        "masks": sum(text.count(MASK) for _, text in kept),
        "lost": len(lost),
        "kept, not said": len(extra),
        "warnings": bool(complaint),
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument(
        "--skip", action="append", default=[], metavar="NAME", help="files that are no transcripts"
    )
    options, totals = parser.parse_args(), {}
    found = [path for folder in options.folders for path in sorted(folder.rglob("*.jsonl"))]
    with tempfile.TemporaryDirectory() as scratch:
        for transcript in (path for path in found if path.name not in options.skip):
            agent, counts = check(transcript, scratch)
            totals.setdefault(agent, Counter()).update(
                {name: int(count) for name, count in counts.items()}
            )
    if not totals:
        parser.error("there is no .jsonl file in those folders")
    for agent, counts in totals.items():
        print(f"{agent}: " + "; ".join(f"{name} {count:,}" for name, count in counts.items()))
    sys.exit(
        any(
            counts[name]
            for counts in totals.values()
            for name in ("lost", "kept, not said", "warnings")
        )
    )


if __name__ == "__main__":
    main()
