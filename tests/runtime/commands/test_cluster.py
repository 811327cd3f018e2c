"""`fxloom batch` on real Dask clusters, which listen on this machine only."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from folders import contents, paint
from fxloom._batch import cluster, dispatching
from graphing import graph, node, wire, write

EACH = "--each", "source=sprites/*.png"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Its workers have another working directory than any test."""
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    options |= {"local_directory": str(tmp_path_factory.mktemp("dask")), "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as own, Client(own) as client:
        yield client


def on(client):
    client.wait_for_workers(2)
    return "--scheduler", client.scheduler.address


def test_workers_give_the_same_files_as_one_process_and_go_on_past_a_bad_one(cli, tint):
    Path("sprites/bad.png").write_text("not a picture")
    Path("t.csv").write_text("gain\n0.5\n2\n")
    call = "batch", str(tint), *EACH, "--table", "t.csv", "-o"
    command = [sys.executable, "-m", "fxloom", *call, "many/{gain}/{stem}.png", "--workers", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == cli(*call, "one/{gain}/{stem}.png")
    assert (done.returncode, done.stdout) == (1, "6 files written, 2 failed\n")
    assert contents("many") == contents("one")


@pytest.mark.parametrize(
    ("name", "more"), [("##.png", ()), ("a.webp", ("--preroll", 0.1)), ("a.png", ("--sheet", 6))]
)
def test_a_gallery_graph_s_frames_are_split_across_the_workers(name, more, cli, client):
    options = "burn_dissolve", "--frames", "2-37", "--size", "24x24", *more
    before = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert cli("batch", *options, "-o", f"many/{name}", *on(client))[::2] == (0, "")
    after = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert all(after[worker] > before[worker] for worker in after)
    cli("render", *options, "-o", f"one/{name}")
    assert contents("many") == contents("one")


def test_a_worker_is_killed_halfway_and_the_pixels_are_the_same(cli, client, tint):
    for number in range(200):
        paint(f"sprites/{number}.png", (number, 255 - number, 7), (3 + number % 5, 4))
    call = "batch", tint, *EACH, "--set", "color=#ff8040", "-o"
    address = on(client)
    victim = min(client.run(os.getpid).values())

    def kill():
        while len(list(Path("many").glob("[!.]*"))) < 80 and not ended:
            time.sleep(0.002)
        os.kill(victim, signal.SIGKILL)
        return len(list(Path("many").glob("[!.]*")))

    with ThreadPoolExecutor() as pool:
        ended = False
        killing = pool.submit(kill)
        try:
            result = cli(*call, "many/{stem}.png", *address)
        finally:
            ended = True
    assert killing.result() < 203
    assert result == (0, "203 files written\n", "")
    cli(*call, "one/{stem}.png")
    assert {name: each for name, each in contents("many").items() if name[0] != "."} == contents("one")
    # At worst, the scheduler had not yet heard that the last parcel of 16 was delivered, and had it redone.
    assert len(json.loads(cli(*call, "many/{stem}.png", "--resume", "--json")[1])["files"]) <= 16


def test_ctrl_c_stops_the_workers_quietly_and_leaves_no_part_of_a_file(clock):
    Path("t.csv").write_text("name\na\nb\n")
    call = (
        "batch",
        str(clock),
        "--table",
        "t.csv",
        "--frames",
        "0-900000",
        "-o",
        "out/{name}.apng",
        "--workers",
        "2",
    )
    command = [sys.executable, "-m", "fxloom", *call]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while not Path("out").exists() and process.poll() is None:
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate()[1].splitlines()
    assert errors == ["fxloom: 0 files written; add --resume to continue", "fxloom: interrupted"]
    assert (process.returncode, contents("out")) == (130, {})


def test_a_worker_that_does_not_share_the_folder_is_refused(cli, client, tint, monkeypatch):
    real = dispatching.NamedTemporaryFile

    def unseen(**options):
        token = real(**options)
        token.name += "-elsewhere"
        return token

    monkeypatch.setattr(dispatching, "NamedTemporaryFile", unseen)
    code, _, errors = cli("batch", tint, *EACH, "-o", "out/{stem}.png", *on(client))
    assert (code, "needs the same file system" in errors, Path("out").exists()) == (2, True, False)


def test_a_worker_with_another_version_is_refused(cli, client, tint, monkeypatch):
    monkeypatch.setattr(dispatching, "version", lambda name: "99")
    code, _, errors = cli("batch", tint, *EACH, "-o", "out/{stem}.png", *on(client))
    assert (code, "and this is fxloom 99" in errors, Path("out").exists()) == (2, True, False)


def test_a_group_that_changed_between_batches_is_read_again(cli, client):
    outer = write(Path("outer.json"), graph({"size": [1, 1]}, it=node("group", graph="inner.json")))
    for level in (0, 1):
        write(Path("inner.json"), graph(it=node("add", a=level, b=0), image=node("output", value=wire("it"))))
        cli("batch", outer, "-o", f"many/{level}_##.png", *on(client))
        cli("render", outer, "-o", f"one/{level}_##.png")
    assert contents("many") == contents("one")


@pytest.mark.parametrize("scheme", ["tcp://", "", "tpc://"])
def test_an_unreachable_scheduler_is_refused_before_any_work(scheme, cli, tint, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"{scheme}127.0.0.1:{reserved.getsockname()[1]}"
        code, _, errors = cli("batch", tint, *EACH, "-o", "out/{stem}.png", "--scheduler", address)
    assert (code, len(errors.splitlines()), Path("out").exists()) == (2, 1, False)
    assert f"cannot reach the scheduler {address}" in errors


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:1x", "tcp://127.0.0.1", "127.0.0.1:1:2", "tcp://[::1"])
def test_a_malformed_address_is_refused_before_a_client_is_made(address, cli, tint, monkeypatch):
    monkeypatch.setattr(cluster, "Client", None)
    code, _, errors = cli("batch", tint, *EACH, "-o", "out/{stem}.png", "--scheduler", address)
    assert (code, "as in tcp://HOST:8786" in errors, "NoneType" in errors) == (2, True, False)
