"""Starts processes cheaply, by forking one that has already imported graphy and its libraries.

Importing takes most of a small command's time. A fork is still a process of its own, with its own
pipes, folder, environment, signals and exit code. It cannot show what a command imports, or what
Python reads as it starts.
"""

import atexit
import gc
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

CAN_FORK = sys.platform == "linux"  # the system libraries of macOS do not survive a fork
_LOADED = """
    graphy.api graphy.cli.commands graphy.cli.subcommand graphy.build.rebuild graphy.build.update
    graphy.features.eat.report graphy.features.check.check graphy.features.explore.explore
    graphy.features.walks.reach graphy.store.database graphy_producers.python.produce
    graphy_resolvers.languages.python.semantics chardet filelock networkx pyarrow.parquet
    tree_sitter_language_pack
"""
_LONGEST_REQUEST = 1 << 20
_idle = []  # the sockets of launchers. Each runs one script at a time, so threads may need several.


def run(script, arguments, cwd, given, timeout):
    """The exit code, output and errors of `python -P -c SCRIPT ARGUMENTS`.

    `given` is its input, in bytes.
    """
    try:
        line = _idle.pop()
    except IndexError:
        line = _start()
    request = json.dumps(
        [script, arguments, os.path.abspath(cwd), dict(os.environ), timeout]
    ).encode()
    (their_in, stdin), (stdout, their_out), (stderr, their_err) = os.pipe(), os.pipe(), os.pipe()
    socket.send_fds(line, [request], theirs := [their_in, their_out, their_err])
    for descriptor in theirs:
        os.close(descriptor)
    with ThreadPoolExecutor() as threads:
        threads.submit(_feed, stdin, given)
        output, errors = threads.map(_drain, (stdout, stderr))
    code = int(line.recv(16))
    _idle.append(line)
    if code == -signal.SIGALRM:
        raise subprocess.TimeoutExpired(arguments, timeout, output, errors)
    return code, output, errors


def _start():
    line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", __file__], stdin=theirs, stdout=subprocess.DEVNULL
        )
    atexit.register(process.wait)
    atexit.register(line.close)  # which ends it, and comes first
    return line


def _feed(descriptor, data):
    with suppress(BrokenPipeError), open(descriptor, "wb") as stream:
        stream.write(data)


def _drain(descriptor):
    with open(descriptor, "rb") as stream:
        return stream.read()


def _serve():
    for module in _LOADED.split():
        importlib.import_module(module)
    importlib.import_module("graphy.features.explore.tokens").count("")  # loads the vocabulary
    gc.freeze()  # or a fork's first collection would copy every page
    line = socket.socket(fileno=os.dup(0))
    while True:
        request, streams, _, _ = socket.recv_fds(line, _LONGEST_REQUEST, 3)
        if not request:
            return
        if not (child := os.fork()):
            line.close()
            try:
                _become(streams, *json.loads(request))
            finally:
                os._exit(1)
        for descriptor in streams:
            os.close(descriptor)
        line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _become(streams, script, arguments, cwd, environment, timeout):
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    # A stream remembers whether it can seek.
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
    signal.alarm(timeout)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv, code = ["-c", *arguments], 0
    try:
        os.chdir(cwd)
        exec(script, {"__name__": "__main__"})
    except SystemExit as ending:
        code = ending.code or 0
    except BaseException:
        traceback.print_exc()
        code = 1
    # Python's own ending, less the slow freeing of every module.
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    _serve()
