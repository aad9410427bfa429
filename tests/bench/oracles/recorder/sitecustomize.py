"""Records a project's run: its distinct calls, what each test runs, and the routes that it serves.

Python loads it from `PYTHONPATH`. It runs in the project's interpreter, so it needs only the
standard library. A record is written when it is first seen, which also serves a process that forks
or ends abruptly.
"""

import atexit
import inspect
import json
import os
import sys
import threading
import types
import unittest

import served

ROOT = os.environ["RECORDED_ROOT"] + os.sep
_output = os.open(os.environ["RECORDED_TO"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_seen = set()
_unittest = [""]  # the one that is running, as pytest would name it
_BUILTINS = (types.BuiltinFunctionType, types.MethodDescriptorType)


def _is_own(code):
    return code.co_filename.startswith(ROOT)


def _note(caller, name, code=None):
    """Where it has no code, the callee is written in C."""
    file, line = (code.co_filename, code.co_firstlineno) if code else ("", 0)
    _write(("call", caller.f_code.co_filename, caller.f_lineno, name, file, line))


def _write(record):
    if record not in _seen:
        _seen.add(record)
        os.write(_output, json.dumps(record).encode() + b"\n")


def _run_test(case, *arguments, run=unittest.TestCase.run, **keywords):
    method = inspect.unwrap(getattr(type(case), case._testMethodName, _run_test))
    _unittest[0] = f"{method.__code__.co_filename}::{method.__qualname__.replace('.', '::')}"
    try:
        return run(case, *arguments, **keywords)
    finally:
        _unittest[0] = ""


def _note_routes():
    for route in served.routes():
        _write(("route", *route))


def _started(frame):
    """A generator starts in whoever iterates it, and the body of a class is no function."""
    code, caller = frame.f_code, frame.f_back
    is_function = code.co_flags & inspect.CO_OPTIMIZED
    is_generator = code.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR)
    if caller and is_function and not is_generator and _is_own(caller.f_code):
        _note(caller, code.co_name, code)
    if is_function and _is_own(code):
        test = _unittest[0] or os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        if test:
            _write(("ran", test, code.co_name, code.co_filename, code.co_firstlineno))


def _on_profile(frame, event, argument):
    if event == "call":
        _started(frame)
    elif event == "c_call" and _is_own(frame.f_code):
        _note(frame, argument.__name__)


def _on_start(code, offset):
    if not _is_own(code):
        return sys.monitoring.DISABLE
    return _started(sys._getframe(1))


def _on_call(code, offset, callee, first_argument):
    """For callees outside the project, whose starts are not watched."""
    if not _is_own(code):
        return sys.monitoring.DISABLE
    if type(callee) is types.MethodType:
        callee = callee.__func__
    if type(callee) in _BUILTINS:
        _note(sys._getframe(1), callee.__name__)
    elif type(callee) is types.FunctionType and not _is_own(callee.__code__):
        _note(sys._getframe(1), callee.__code__.co_name, callee.__code__)
    return None


unittest.TestCase.run = _run_test
atexit.register(_note_routes)
if hasattr(sys, "monitoring"):  # from Python 3.12. Code outside the project then runs at full speed
    _tool, _events = sys.monitoring.PROFILER_ID, sys.monitoring.events
    sys.monitoring.use_tool_id(_tool, "calls")
    sys.monitoring.register_callback(_tool, _events.PY_START, _on_start)
    sys.monitoring.register_callback(_tool, _events.CALL, _on_call)
    sys.monitoring.set_events(_tool, _events.PY_START | _events.CALL)
else:
    threading.setprofile(_on_profile)
    sys.setprofile(_on_profile)
