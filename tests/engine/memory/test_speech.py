"""What counts as said, and that each message is archived whole and once."""

import json
import os
import sys

import pytest

from transcripts import (
    append,
    archived,
    capture,
    claude,
    codex,
    converse,
    exchange,
    payload,
    recalled,
    spoken,
    text,
)


@pytest.fixture
def repo(project):
    return project()


@pytest.fixture
def transcript(tmp_path):
    (path := tmp_path / "t.jsonl").touch()
    return path


def command(name):
    return claude("user", f"<command-name>/{name}</command-name><command-args></command-args>")


def call(name, **given):
    return claude("assistant", [{"type": "tool_use", "id": name, "name": name, "input": given}])


def result(name, content, is_error=False, **flags):
    block = {"type": "tool_result", "tool_use_id": name, "content": content, "is_error": is_error}
    return claude("user", [block], **flags)


def stop(repo, transcript, answer):
    done = repo.run(
        "hook",
        "capture",
        input=payload("claude", repo.root, transcript, last_assistant_message=answer),
    )
    assert (done.stdout, done.stderr) == ("", "")


def test_the_tail_is_the_last_conversation_with_an_answer(repo, transcript):
    converse(repo, "real", ("the question", "the answer"))
    unasked = claude("assistant", text("No response requested."))
    unasked["message"]["model"] = "<synthetic>"
    append(
        transcript,
        [command("model"), claude("user", "<local-command-stdout>Set"), unasked, command("clear")],
    )
    capture(repo, transcript, "idle")
    assert "the answer" in (repo.root / ".claude/recovery/reseed_tail.md").read_text()
    assert "the answer" in recalled(repo) and "/model" not in recalled(repo)


def test_a_command_after_a_long_answer_does_not_push_it_out(repo, transcript):
    append(
        transcript,
        [*exchange("claude", "the question", "word " * 9000 + "the end"), command("exit")],
    )
    capture(repo, transcript)
    assert all(each in recalled(repo) for each in ("the question", "the end", "/exit"))


def test_plans_questions_answers_and_reasons_are_said_through_claudes_tools(repo, transcript):
    questions = [{"question": "Which tax?", "options": [{"label": "VAT"}]}]
    answers = {"questions": questions, "answers": {"Which tax?": "Sales tax"}}
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
    append(transcript, [claude("user", "Plan it"), call("AskUserQuestion", questions=questions)])
    capture(repo, transcript)
    append(transcript, [
        result("AskUserQuestion", "NOISE", toolUseResult=answers),
        call("Bash", command="NOISE"), result("Bash", 'User has answered your questions: "NOISE"="NOISE"'),
        call("Quiz"), result("Quiz", "NOISE", toolUseResult={"answers": {"NOISE": "NOISE"}}),
        call("ExitPlanMode", plan="1. Add it"), result("ExitPlanMode", refusal + "Test first", is_error=True),
    ])  # fmt: skip
    capture(repo, transcript)
    assert spoken(repo) == [
        ("User", "Plan it"), ("Assistant", "Which tax?"), ("User", "> Which tax?\n\nSales tax"),
        ("Assistant", "1. Add it"), ("User", "Test first"),
    ]  # fmt: skip


def test_a_shells_output_and_the_apis_errors_are_not_speech(repo, transcript):
    append(transcript, [
        claude("user", "<bash-input>ls</bash-input>"),
        claude("user", "<bash-stdout>NOISE</bash-stdout><bash-stderr></bash-stderr>"),
        claude("user", "<bash-stderr>NOISE</bash-stderr>"),
        claude("assistant", text("API Error: NOISE"), isApiErrorMessage=True),
        claude("user", "What is <bash-stdout> for?"),
    ])  # fmt: skip
    capture(repo, transcript)
    assert spoken(repo) == [("User", "!ls"), ("User", "What is <bash-stdout> for?")]


@pytest.mark.parametrize("shape", ["codex", "old codex"])
def test_codex_keeps_its_plan_and_not_the_editors_context(repo, transcript, shape):
    asked = "# Context from my IDE setup:\n\n## Open tabs:\n- NOISE\n\n## My request for Codex:\nPlan it"
    plan = {"type": "item_completed", "item": {"type": "Plan", "id": "p", "text": "1. Add it"}}
    append(
        transcript,
        [
            *exchange(shape, asked, "Looking"),
            codex("event_msg", plan),
            *exchange(shape, "Go", "Done"),
        ],
    )
    capture(repo, transcript)
    assert [words for _, words in spoken(repo)] == ["Plan it", "Looking", "1. Add it", "Go", "Done"]


def test_early_codex_wrote_its_items_bare(repo, transcript):
    items = [
        each["payload"] for each in exchange("codex", "q", "a") if each["type"] == "response_item"
    ]
    append(transcript, [{"id": "c", "instructions": "NOISE"}, {"record_type": "state"}, *items])
    assert capture(repo, transcript).stderr == "" and spoken(repo) == [
        ("User", "q"),
        ("Assistant", "a"),
    ]


@pytest.mark.parametrize("shape", ["claude", "codex"])
@pytest.mark.parametrize("written", range(4))
def test_an_answer_that_the_transcript_lacks_at_stop_is_kept_once(repo, transcript, shape, written):
    """However far behind the transcript is, and with captures while it catches up."""
    expected = []
    for turn in ("first", "second"):
        prompt_and_remark = exchange(shape, turn, "Looking")
        answer = exchange(shape, "unused", "Done.")[-2:]
        records = prompt_and_remark + answer
        lag = len(prompt_and_remark) * written // 3
        append(transcript, records[:lag])
        for _ in range(2):
            stop(repo, transcript, "Done.")
        assert spoken(repo)[-1] == ("Assistant", "Done.") and "Done." in recalled(repo)
        for rest in (records[lag : len(prompt_and_remark)], answer):
            append(transcript, rest)
            capture(repo, transcript)
        stop(repo, transcript, "Done.")
        expected += [("User", turn), ("Assistant", "Looking"), ("Assistant", "Done.")]
        assert spoken(repo) == expected


def test_an_answer_that_never_reaches_the_transcript_stays_in_its_place_and_is_masked(
    repo, transcript
):
    append(transcript, [claude("user", "first")])
    stop(repo, transcript, "PASSWORD=hunter2x9")
    append(transcript, exchange("claude", "second", "ok"))
    capture(repo, transcript)
    assert [words for _, words in spoken(repo)] == ["first", "PASSWORD=[masked]", "second", "ok"]


@pytest.mark.parametrize(
    "record",
    [{"type": "file-history-snapshot", "snapshot": {}}, {"type": "summary", "summary": "Tax"},
     claude("user", "Caveat", isMeta=True), codex("session_meta", {"id": "c"})],
)  # fmt: skip
def test_a_transcript_of_only_bookkeeping_is_passed_over_in_silence(repo, transcript, record):
    append(transcript, [record, record])
    done = capture(repo, transcript)
    assert (done.stdout, done.stderr, recalled(repo)) == ("", "", "")


def test_messages_of_an_unknown_shape_beside_bookkeeping_are_reported(repo, transcript):
    append(transcript, [{"type": "summary"}, {"type": "human", "message": "Hello"}])
    assert "no format that graphy knows" in capture(repo, transcript).stderr


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_any_line_end_ends_a_record(repo, transcript, ending):
    for turn in ("first", "second"):
        with transcript.open("a", newline="") as stream:
            stream.write(
                "".join(json.dumps(each) + ending for each in exchange("claude", turn, "a\r\nb"))
            )
        capture(repo, transcript)
    assert [words for _, words in spoken(repo)] == ["first", "a\r\nb", "second", "a\r\nb"]


def test_a_capture_that_was_killed_in_a_heading_leaves_no_fragment(repo, transcript):
    append(transcript, exchange("claude", "first", "one\n"))
    capture(repo, transcript)
    folder, before = repo.root / ".claude/recovery", archived(repo)
    hint = (folder / "offsets/s-1.json").read_bytes()
    append(transcript, exchange("claude", "second", "two"))
    capture(repo, transcript)
    whole = archived(repo)
    for end in (
        whole.index("## User") + 9,
        *(len(before) + more for more in (1, 2, 3, 7, 15, 45, 57, 59, 60, 61)),
    ):
        os.truncate(folder / "sessions/s-1.md", end)
        (folder / "offsets/s-1.json").write_bytes(hint)
        capture(repo, transcript)
        assert archived(repo) == whole, end


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a limit on the size of files")
def test_a_capture_that_runs_out_of_room_leaves_whole_messages(repo, transcript):
    import resource

    append(transcript, exchange("claude", "first", "one " * 2000))
    capture(repo, transcript)
    before = archived(repo)
    append(transcript, exchange("claude", "second", "two"))
    room = (len(before) + 20,) * 2
    given = payload("claude", repo.root, transcript)
    done = repo.run(
        "hook",
        "capture",
        input=given,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room),
    )
    assert "nothing was captured" in done.stderr and archived(repo) == before
    capture(repo, transcript)
    assert spoken(repo)[2:] == [("User", "second"), ("Assistant", "two")]
