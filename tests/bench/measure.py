"""Time, memory and disk of whole commands."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes' resident memory, summed
    cpu: float  # seconds, of all its processes
    own_cpu: float  # of the first alone, as last sampled


def cost(*command, cwd, env, with_memory=False):
    started, cpu_before = time.perf_counter(), _cpu_of_children()
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    process = psutil.Popen(list(map(str, command)), cwd=cwd, env=env, **quiet)
    peaks, own_cpu, has_ended = [0], [0.0], threading.Event()

    def sample():
        while not has_ended.wait(0.1):
            with suppress(psutil.Error):
                times = process.cpu_times()
                own_cpu.append(times.user + times.system)
                peaks.append(
                    sum(
                        each.memory_info().rss
                        for each in (process, *process.children(recursive=True))
                    )
                )

    if with_memory:
        threading.Thread(target=sample, daemon=True).start()
    try:
        _, errors = process.communicate(timeout=3600)
    finally:
        has_ended.set()
    seconds = time.perf_counter() - started
    if process.returncode:
        sys.exit(f"{command} failed:\n{errors.decode()[-2000:]}")
    return Cost(seconds, max(peaks) / 1e6, _cpu_of_children() - cpu_before, max(own_cpu))


def _cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def forget(*folders):
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def megabytes(*folders):
    return (
        sum(
            path.stat().st_size
            for folder in folders
            for path in folder.rglob("*")
            if path.is_file()
        )
        / 1e6
    )


def show(header, rows):
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
