"""The server among other processes, and over time."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import samples
from agent import connected
from graphy.mcp import sql_process
from support import GRAPHY, TIMEOUT, wait_until

FOREVER = (
    "SELECT count(*) FROM range(100000000000) a, range(100000000000) b WHERE a.range + b.range = -1"
)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_handshake_loads_nothing_and_the_first_call_builds_with_progress(project):
    repo, reports = project(samples.SHOP), []

    async def note(progress, total, message):
        reports.append((progress, message))

    with connected(repo.root) as agent:
        assert agent.tools() and not (repo.root / ".graphy").exists()
        assert "Cart.total" in agent.ask("blast", symbol="rate", on_progress=note)
    assert "building the graph" in reports[0][1]
    assert [number for number, _ in reports] == sorted({number for number, _ in reports})


def test_started_in_a_subfolder_it_builds_at_the_root_of_the_repo(project):
    repo = project(samples.SHOP, name="my 商店")
    repo.commit()
    with connected(repo.root / "src/shop") as agent:
        assert "tests/test_cart.py" in agent.ask("blast", symbol="rate")
    assert repo.git("status", "--porcelain") == ""


def test_started_in_the_home_folder_it_says_what_to_run(project):
    repo = project(samples.SHOP)
    with connected(Path.home()) as agent:
        assert "--repo PATH" in agent.refused("hunt", query="rate")
    assert not (Path.home() / ".graphy").exists()
    with connected(Path.home(), "--repo", repo.root) as agent:
        assert "shop.tax.rate" in agent.ask("hunt", query="rate")


def test_a_repo_that_does_not_exist_is_refused_at_once(project):
    done = project().run("mcp", "--repo", "nowhere")
    assert (done.returncode, done.stdout) == (2, "") and "nowhere does not exist" in done.stderr


def test_it_sees_every_edit_and_outlives_the_estate(project):
    repo = project(samples.SHOP)
    with connected(repo.root) as agent:
        for number in range(4):
            repo.write(
                "src/shop/late.py",
                f"from shop.tax import rate\ndef late_{number}():\n    rate('quokka')\n",
            )
            assert f"late_{number}" in agent.ask("blast", symbol="rate")
            assert f"def late_{number}" in agent.ask("explore", query="quokka")
            assert f"late_{number}" in agent.ask(
                "estate", sql="SELECT name FROM nodes WHERE name LIKE 'late%'"
            )
            if number == 2:
                repo.git("init", "-q")
                repo.git("clean", "-fdxq", ".graphy")
        assert len(list((repo.root / ".graphy/generations").iterdir())) <= 2


def test_sql_is_stopped_by_time_and_by_memory_and_the_server_goes_on(shop):
    with connected(shop.root, "--sql-timeout", 2, "--sql-memory", 8000) as agent:
        assert "stopped after 2 s" in agent.refused("estate", sql=FOREVER)
        assert agent.process.children() == []
        assert agent.ask("estate", sql="SELECT 1 AS one") == "one\n1\n"
    with connected(shop.root, "--sql-memory", 400, "--sql-timeout", TIMEOUT) as agent:
        assert "stopped at 400 MB" in agent.refused("estate", sql="SELECT repeat('x', 1500000000)")
        assert agent.ask("estate", sql="SELECT 1 AS one") == "one\n1\n"


def sql_processes(server):
    """The server has other children for a moment, such as git."""
    for child in server.children():
        with suppress(psutil.Error):
            if any(sql_process.__name__ in word for word in child.cmdline()):
                yield child


def test_a_slow_query_holds_up_no_other_tool(shop):
    with connected(shop.root, "--sql-timeout", TIMEOUT) as agent, ThreadPoolExecutor() as threads:
        slow = threads.submit(agent.refused, "estate", sql=FOREVER)
        (child,) = wait_until(lambda: list(sql_processes(agent.process)))
        assert "shop.tax.rate" in agent.ask("hunt", query="rate") and not slow.done()
        child.kill()
        assert "died" in slow.result()


def test_two_servers_the_command_and_an_eat_all_answer(project):
    repo = project(samples.SHOP)
    with connected(repo.root) as one, connected(repo.root) as two, ThreadPoolExecutor() as threads:
        for number in range(5):
            asked = [
                threads.submit(one.ask, "blast", symbol="rate"),
                threads.submit(one.ask, "explore", query="rate"),
                threads.submit(two.ask, "explore", query="total"),
                threads.submit(
                    two.ask, "estate", sql="SELECT src FROM adj WHERE dst LIKE '%.rate'"
                ),
            ]
            if number:
                asked.append(threads.submit(lambda: repo.run("blast", "rate").stdout))
            repo.write("src/shop/late.py", f"def late_{number}(): ...\n")
            assert repo.run("eat", ".").returncode == 0
            assert all("Cart.total" in each.result() for each in asked)


@pytest.mark.parametrize("is_busy", [False, True])
def test_it_does_no_idle_work_and_ends_with_its_children_when_stdin_closes(shop, is_busy):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    call = {"name": "estate", "arguments": {"sql": FOREVER if is_busy else "SELECT 1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with psutil.Popen([GRAPHY, "mcp"], cwd=shop.root, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "graphy"
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=call)
        (child,) = wait_until(server.children)
        if not is_busy:
            assert not json.loads(server.stdout.readline())["result"]["isError"]
            time.sleep(0.3)
            before = sum(server.cpu_times()[:2])
            time.sleep(1)
            assert sum(server.cpu_times()[:2]) - before < 0.03
        server.stdin.close()
        assert server.wait(TIMEOUT) == 0
    wait_until(lambda: has_ended(child))


def test_blast_takes_a_diff_and_lists_tests(project):
    repo = project(samples.SHOP)
    repo.commit()
    repo.write("src/shop/tax.py", "def rate(): ...\n")
    with connected(repo.root) as agent:
        assert agent.ask("blast", diff="HEAD") == repo.run("blast", "--diff").stdout
        assert (
            "test_total"
            in agent.ask("blast", diff=True, tests=True)
            == repo.run("blast", "--diff", "--tests").stdout
        )
        assert "knows no commit" in agent.refused("blast", diff="nope")


def test_a_note_is_kept_and_no_tool_names_a_file(project):
    repo = project(samples.SHOP)
    with connected(repo.root) as agent:
        agent.ask("note", action="add", text="Set by law", symbol="rate")
        assert "Set by law" in agent.ask("explain", symbol="rate")
        assert "must be one of" in agent.refused("note", action="export", text="out.json")
