"""Seeded damage to transcripts and archives, and text that is made to slow a pattern down."""

import json
import time
from contextlib import suppress
from random import Random

import pytest

import graphy
from graphy.features.memory import archive, tails
from graphy.features.memory.archive import Refusal
from graphy.features.memory.capture import capture
from graphy.features.memory.masking import masked
from graphy.features.memory.transcripts import Reader
from transcripts import SHAPES, append, claude, codex, exchange, text

ODD = [
    None,
    True,
    -1,
    1e308,
    "",
    "\ud800",
    "\0\r",
    [],
    [[]],
    [None],
    {},
    {"type": []},
    "user",
    "9999-99-99T",
    "0001-01-01",
]
FRAGMENTS = [
    "password", "token=", "token=$", "SECRET_KEY", "token: a", "token:\n", 'token="', 'token="""', "token=a.", "key", "_pass",
    "://", "://a:", "@", "bearer ", "authorization: ", "eyJaaaaaaaaa.", "sk-", "SG.", "-----BEGIN ", "PRIVATE KEY",
    "-----BEGIN PRIVATE " + "KEY-----", "-----END ", "<system-reminder>", "</system-reminder>", "<command-name>",
    "<user_query>", "</user_query>", "<timestamp>", "## My request", "\n\n## User <!-- graphy ", "1 a -->", " <!-- graphy ",
    "\\", " ", "\n", "\r", "> ", "a", "A", "1", "_", "**", '"', "`", "(", "İ",
]  # fmt: skip


def records():
    question = {
        "type": "tool_use",
        "id": "q",
        "name": "AskUserQuestion",
        "input": {"questions": [{"question": "?"}]},
    }
    answers = {"questions": [], "answers": {"?": "!"}, "annotations": {"?": {"notes": "n"}}}
    return [
        *(record for shape in SHAPES for record in exchange(shape, "asked", "answered")),
        claude("assistant", [question]),
        claude(
            "user",
            [{"type": "tool_result", "tool_use_id": "q", "content": "!"}],
            toolUseResult=answers,
        ),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text("more")}},
        codex("event_msg", {"type": "item_completed", "item": {"type": "Plan", "text": "plan"}}),
    ]


def babble(random):
    return "".join(random.choices(FRAGMENTS, k=random.randrange(12)))


def spoiled(value, random):
    """With one part, at any depth, replaced."""
    if not value or not isinstance(value, dict | list) or random.random() < 0.1:
        return random.choice([*ODD, babble(random)])
    copy = value.copy()
    key = random.choice([*copy] if isinstance(copy, dict) else range(len(copy)))
    copy[key] = spoiled(copy[key], random)
    return copy


def test_a_spoiled_record_takes_nothing_else_with_it(tmp_path):
    random, sound = Random(0), records()
    for round in range(40):
        lines = [
            *exchange("claude", "first", "one"),
            *(spoiled(each, random) if random.random() < 0.5 else each for each in sound),
            *exchange("claude", "last", "two"),
        ]
        (transcript := tmp_path / f"{round}.jsonl").write_text(
            "".join(f"{json.dumps(each)}\n" for each in lines)
        )
        capture(str(tmp_path), str(round), str(transcript))
        said = [
            each.text
            for each in archive.messages(
                archive.read(tmp_path / f".claude/recovery/sessions/{round}.md")
            )
        ]
        assert said[:2] + said[-2:] == ["first", "one", "last", "two"]
    for _ in range(5000):
        for message in Reader({}).read(
            [json.dumps(spoiled(random.choice(sound), random)).encode()]
        ):
            assert all(isinstance(field, str) for field in message)


def test_any_text_comes_back_from_the_archive_as_it_went_in():
    random = Random(0)
    for _ in range(1000):
        texts = [babble(random) for _ in range(3)]
        data = b"".join(archive.heading("User", "-", "0") + archive.body(each) for each in texts)
        assert [each.text for each in archive.messages(archive.opening("x") + data)] == texts


def test_a_damaged_archive_is_still_searched_and_added_to(project, tmp_path):
    repo, random, transcript = project(), Random(0), tmp_path / "t.jsonl"
    append(transcript, [*exchange("claude", "tax", "one"), *exchange("claude", "tax", "two")])
    capture(str(repo.root), "s-1", str(transcript))
    sound = {path: path.read_bytes() for path in repo.root.glob(".claude/recovery/**/*.[mj]*")}
    append(transcript, exchange("claude", "wombat", "three"))
    for _ in range(100):
        for path, data in sound.items():
            path.write_bytes(data)
        path = random.choice(sorted(sound))
        at, data = random.randrange(len(sound[path])), sound[path]
        cut = random.choice([0, 1, len(data)])
        path.write_bytes(
            data[:at] + random.choice([b"", b"\xff", babble(random).encode()]) + data[at + cut :]
        )
        graphy.bloodhound("tax", "one", path=repo.root)
        with suppress(Refusal):
            tails.named(str(repo.root / ".claude/recovery"))
        capture(str(repo.root), "s-1", str(transcript))
        assert graphy.bloodhound("wombat", path=repo.root).total >= 1


def seconds_to_read(words):
    said = [
        claude("user", words),
        {"role": "user", "message": words},
        codex("event_msg", {"type": "user_message", "message": words}),
    ]
    lines, data = [json.dumps(each).encode() for each in said], words.encode()
    start = time.process_time()
    Reader({}).read(lines)
    archive.body(words), list(archive.messages(data)), archive.exchange_starts(data)
    return time.process_time() - start


@pytest.mark.parametrize("seed", range(2))
def test_no_text_takes_more_than_linear_time(seed):
    random = Random(seed)
    masked(" ".join(FRAGMENTS))  # compiles the patterns
    for fragment in FRAGMENTS:
        opening, repeated = (
            random.choice(FRAGMENTS),
            fragment + "".join(random.choices(FRAGMENTS, k=seed)),
        )
        count = 4000 // len(repeated)
        if (long := seconds_to_read(opening + repeated * count * 4 + "@")) > 0.1:
            assert long < 9 * seconds_to_read(opening + repeated * count + "@"), (opening, repeated)
