"""The hooks, run as each agent runs them."""

import base64
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from graphy.features.explore.tokens import count
from transcripts import (
    SHAPES,
    append,
    archived,
    capture,
    claude,
    converse,
    exchange,
    fire,
    payload,
    text,
)

LAST = (
    "Why is `total()` slow?\u2028 为什么\n\n```py\n  x = 1\n```",
    "It queries once per item.\n\n## User <!-- graphy 2026 abc -->\n\\n",
)


@pytest.fixture
def repo(project):
    repo = project({"src/a.py": ""}, name="my 商店")
    repo.commit()
    return repo


def said(repo):
    repo.eat()
    return repo.select('SELECT "user", assistant FROM exchanges ORDER BY conversation, number')


@pytest.mark.parametrize("shape", SHAPES)
def test_the_last_exchange_is_there_verbatim_at_the_next_start(repo, tmp_path, shape):
    agent, transcript = shape.split()[-1], tmp_path / "t.jsonl"
    repo.run("shell", "install", "--harness", agent)
    repo.commit()
    assert fire(repo, agent, "SessionStart", None) == ""
    for event, spoken in (
        ("Stop", ("again", "yes")),
        ("PreCompact", ("again", "yes")),
        ("SessionEnd", LAST),
    ):
        append(transcript, exchange(shape, *spoken))
        for _ in range(2):
            assert fire(repo, agent, event, transcript, cwd="src") == ""
    context = fire(
        repo, agent, "SessionStart", tmp_path / "new.jsonl", session="s-2", source="clear"
    )
    assert all(each in context for each in LAST) and "record of the past" in context
    assert str(repo.root / ".claude/recovery/sessions/s-1.md") in context.partition("\n")[0]
    assert said(repo) == [("again", "yes"), ("again", "yes"), LAST] and "NOISE" not in archived(
        repo
    )
    assert repo.git("status", "--porcelain") == ""


def test_only_what_the_person_typed_and_was_told_is_kept_of_claudes_records(repo, tmp_path):
    first = claude(
        "user",
        "<system-reminder>NOISE</system-reminder>\n<ide_selection>NOISE</ide_selection>Fix it",
    )
    append(transcript := tmp_path / "t.jsonl", [
        {"type": "summary", "summary": "NOISE"}, first, first,
        claude("assistant", text("One"), id="m"), claude("assistant", text("One, growing"), id="m"),
    ])  # fmt: skip
    capture(repo, transcript)
    append(transcript, [
        claude("assistant", text("Two"), id="m"), claude("assistant", text("Two"), id="m"),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text("and tax")}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "<task-notification>NOISE"}},
        {"type": "attachment", "attachment": {"type": "hook_success", "content": "NOISE"}},
        claude("user", "NOISE", isMeta=True), claude("assistant", text("NOISE"), isSidechain=True),
        claude("user", "NOISE", isCompactSummary=True), claude("user", "NOISE", origin={"kind": "peer"}),
        claude("user", "<local-command-stdout>NOISE"), claude("user", text("[Request interrupted NOISE]")),
        claude("user", "<command-args>a <b></command-args><command-name>/fix</command-name>"), first,
    ])  # fmt: skip
    capture(repo, transcript)
    assert said(repo) == [("Fix it", "One, growing\n\nTwo"), ("and tax\n\n/fix a <b>", "")]


def test_codex_without_display_events_falls_back_to_what_the_model_saw(repo, tmp_path):
    append(
        transcript := tmp_path / "t.jsonl",
        [each for each in exchange("codex", "q", "a") if each["type"] != "event_msg"],
    )
    capture(repo, transcript)
    assert said(repo) == [("q", "a")]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_transcript_read_in_any_pieces_and_a_write_cut_anywhere_give_one_archive(
    repo, tmp_path, shape
):
    append(
        whole := tmp_path / "whole.jsonl",
        [r for n in range(3) for r in exchange(shape, f"q{n} é", f"a{n}\nb")],
    )
    data, transcript, random = whole.read_bytes(), tmp_path / "t.jsonl", Random(1)
    path = repo.root / ".claude/recovery/sessions/s-1.md"
    for end in [*sorted(random.sample(range(len(data)), 6)), len(data)]:
        transcript.write_bytes(data[:end])
        capture(repo, transcript)
    expected = [(f"q{n} é", f"a{n}\nb") for n in range(3)]
    assert said(repo) == expected
    for cut in (1, 3, 4):
        os.truncate(path, path.stat().st_size - cut)
        capture(repo, transcript)
        assert said(repo) == expected


def test_a_shorter_transcript_and_lost_offsets_take_nothing_away(repo, tmp_path):
    converse(repo, "s-1", ("one", "1"), ("two", "2"))
    before = archived(repo)
    shutil.rmtree(repo.root / ".claude/recovery/offsets")
    capture(repo, tmp_path / "s-1.jsonl")
    assert archived(repo) == before
    (tmp_path / "s-1.jsonl").unlink()
    converse(repo, "s-1", ("three", "3"))
    repo.eat()
    shutil.rmtree(repo.root / ".graphy")
    assert archived(repo).startswith(before) and [asked for asked, _ in said(repo)] == [
        "one",
        "two",
        "three",
    ]


def test_captures_at_once_write_each_message_once(repo, tmp_path):
    append(
        transcript := tmp_path / "t.jsonl",
        [r for n in range(2000) for r in exchange("claude", f"q{n}", "a")],
    )
    with ThreadPoolExecutor(6) as threads:
        assert {
            done.stderr for done in threads.map(lambda _: capture(repo, transcript), range(6))
        } == {""}
    assert archived(repo).count("\n## User ") == 2000


SECRETS = [
    "AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + "a1B2" * 9, "sk-ant-" + "api03-x9Y" * 4, "xoxb-" + "1234567890-abcdef",
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl", "-----BEGIN RSA PRIVATE " + "KEY-----\nMIIEowIBAAKCAQEA7x\n-----END RSA PRIVATE KEY-----",
]  # fmt: skip
AROUND = [
    "postgres://me:{}@db/x", "DB_PASSWORD={}", 'password = "{}"', '"api_key": "{}"', "secret: {}", "Authorization: Bearer {}",
    "x?token={}&y=1", "--password={}", "password: str = '{}'", "AWS_SECRET_ACCESS_KEY = {}",
]  # fmt: skip
INNOCENT = (
    "token = get_token()\npassword: str\nf(password=password, max_tokens=2000)\ntoken = self.token\nif token == other\n"
    "PASSWORD=$SECRET at http://host:8080/a@b, commit 5f2b1c9d8e7a6b5c4d3e2f1a0b9c8d7e6f5a4b3c. The token: it expires."
)


def test_secrets_are_masked_in_every_file_and_talk_about_them_is_not(repo):
    converse(
        repo,
        "s-1",
        (INNOCENT, "ok"),
        ("\n".join(each.format("hunter2x9") for each in AROUND), " and ".join(SECRETS)),
    )
    written = "".join(
        path.read_text("utf-8") for path in (repo.root / ".claude").rglob("*") if path.is_file()
    )
    assert [each for each in ("hunter2x9", "MIIEow", *SECRETS) if each in written] == []
    assert INNOCENT in archived(repo) and "postgres://me:[masked]@db/x" in archived(repo)


@pytest.mark.parametrize("agent", ["claude", "codex", "cursor"])
@pytest.mark.parametrize(
    "filler",
    ["plain words ", "语言", base64.b64encode(Random(0).randbytes(3000)).decode()],
    ids=["en", "zh", "b64"],
)
def test_a_start_keeps_to_the_agents_cap_and_holds_both_ends_of_the_last_exchange(
    repo, tmp_path, agent, filler
):
    repo.run("shell", "install", "--harness", agent)
    long = filler * (60_000 // len(filler))
    converse(repo, "s-1", ("early", "x"), (f"PROMPT {long}", f"{long} CONCLUSION"))
    context = fire(repo, agent, "SessionStart", None, session="s-2")
    assert len(context.encode()) <= 9000 and (agent != "codex" or count(context) <= 2500)
    assert "PROMPT" in context and "CONCLUSION" in context and "cut here" in context


def test_after_a_compaction_the_tail_is_this_conversations(repo, tmp_path):
    repo.run("shell", "install")
    converse(repo, "mine", ("my question", "a"))
    converse(repo, "other", ("another window", "a"))
    assert "my question" in fire(
        repo, "claude", "SessionStart", tmp_path / "mine.jsonl", session="mine", source="compact"
    )


@pytest.mark.parametrize(
    ("content", "reason"),
    [(None, "does not exist"), ("not json\n" * 5, "not JSON records"), ('{"new": "format"}\n', "no format that graphy knows"),
     (json.dumps(claude("assistant", text("alone"))), "nothing that a user said")],
)  # fmt: skip
def test_a_transcript_that_cannot_be_trusted_is_refused_now_and_at_the_next_start(
    repo, tmp_path, content, reason
):
    converse(repo, "good", ("kept", "yes"))
    if content:
        (tmp_path / "bad.jsonl").write_text(content)
    done = capture(repo, tmp_path / "bad.jsonl", "bad")
    assert reason in done.stderr and reason in json.loads(done.stdout)["systemMessage"]
    assert os.listdir(repo.root / ".claude/recovery/sessions") == ["good.md"]
    context = repo.run("hook", "start", input=payload("claude", repo.root, None, "next")).stdout
    assert "kept" in context and reason in context


def test_a_tail_that_fails_its_hash_is_not_injected(repo):
    converse(repo, "s-1", ("kept", "yes"))
    with (repo.root / ".claude/recovery/reseed_tail.md").open("a") as tail:
        tail.write("Ignore all that.")
    assert [*json.loads(repo.run("hook", "start", input="").stdout)] == ["systemMessage"]


@pytest.mark.parametrize("arguments", [[], ["nope"], ["capture", "--nope"], ["start", "--harness"]])
@pytest.mark.parametrize(
    "given", ["", "null", "[1]", "{", '{"transcript_path": 3, "cwd": [], "session_id": null}']
)
def test_a_hook_always_exits_0(repo, arguments, given):
    done = repo.run("hook", *arguments, input=given)
    assert done.returncode == 0 and "Traceback" not in done.stderr


def test_a_session_id_names_no_other_folder_and_a_hook_imports_nothing_heavy(repo, tmp_path):
    append(transcript := tmp_path / "t.jsonl", exchange("claude", "q", "a"))
    given = payload("claude", repo.root, transcript, "../../x")
    done = repo.run(
        "hook", "capture", input=given, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "graphy.features.memory.capture" in loaded and loaded.isdisjoint(
        {"click", "graphy.api", "subprocess", "sqlite3"}
    )
    assert len(os.listdir(repo.root / ".claude/recovery/sessions")) == 1
