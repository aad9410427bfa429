"""Asks graphy things in one repo, and counts the answers and each way in which it broke."""

import json
import re
import shlex
import signal
import subprocess
import time
from collections import Counter

from mcp import MCPError

import agent
import support

_BUG = re.compile(r"Traceback \(most recent call last\)|this is a bug in graphy")


class Trial:
    def __init__(self, repo):
        self.repo, self.faults, self.counts = repo, [], Counter()
        self.seconds = Counter()

    def fail(self, question, problem):
        self.faults.append(f"{question}: {problem}")
        print(f"FAIL {self.repo.root.name}: {self.faults[-1]}", flush=True)

    def ask(self, *arguments, answers=(0,), **options):
        """What the command printed, or None if it broke."""
        question, started = shlex.join(["graphy", *map(str, arguments)]), time.monotonic()
        self.counts["commands"] += 1
        try:
            done = self.repo.run(*arguments, **options)
        except subprocess.TimeoutExpired:
            self.fail(question, f"no answer in {support.TIMEOUT} s")
            return None
        self.seconds[question] += time.monotonic() - started
        if done.returncode not in answers or _BUG.search(done.stderr):
            self.fail(question, f"exit {done.returncode}\n{(done.stderr or done.stdout)[-1500:]}")
            return None
        return done.stdout

    def ask_each(self, lines, words):
        for arguments, answers in parsed(lines):
            self.ask(*(argument.format(**words) for argument in arguments), answers=answers)

    def rows(self, *arguments):
        printed = self.ask(*arguments, "--json", "--limit", "0")
        return json.loads(printed)["rows"] if printed else []

    def call_tools(self, calls):
        """Each call is a tool's name and its arguments. One server answers all."""
        with agent.connected(self.repo.root) as client:
            for tool, arguments in calls:
                self.counts["tool calls"] += 1
                try:
                    result = client.call(tool, **arguments)
                except MCPError as error:  # it hangs, or is dead
                    self.fail(f"mcp {tool} {arguments}", error)
                    return
                if result.is_error:
                    self.fail(f"mcp {tool} {arguments}", result.content[0].text)

    def watch(self, edit):
        """`graphy watch` must take the edit in, and then end when it is interrupted."""
        self.counts["commands"] += 1
        log, deadline = self.repo.root.parent / "watch.log", time.monotonic() + support.TIMEOUT
        with open(log, "wb") as stream:
            streams = {"stdin": subprocess.DEVNULL, "stdout": stream, "stderr": stream}
            process = subprocess.Popen([support.GRAPHY, "watch"], cwd=self.repo.root, **streams)
        try:
            edit()
            while self.repo.run("hunt", "a", "--on-stale", "refuse").returncode == 2:
                if process.poll() is not None or time.monotonic() > deadline:
                    self.fail("graphy watch", "the estate stayed stale")
                    break
                time.sleep(1)
            process.send_signal(signal.SIGINT)
            code, said = process.wait(support.TIMEOUT), log.read_text("utf-8")
            if code not in (0, 130) or _BUG.search(said):
                self.fail("graphy watch", f"exit {code}\n{said[-1500:]}")
        except subprocess.TimeoutExpired:
            self.fail("graphy watch", "it hangs")
        finally:
            process.kill()


def parsed(lines):
    """Each line's arguments, and the exit codes that are answers."""
    for line in lines.strip().splitlines():
        command, _, codes = line.partition("#")
        yield shlex.split(command), [int(code) for code in codes.split()] or [0]
