import json
import os
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

import sentikit
from sentikit import InputError

psutil = pytest.importorskip("psutil")
COMMAND = [sys.executable, "-m", "sentikit"]


def run(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)


def until(happened):
    due = time.monotonic() + 120
    while not happened():
        assert time.monotonic() < due
        time.sleep(0.02)


def test_a_worker_killed_in_mid_run_costs_only_time(client, shards, scores, monkeypatch):
    from sentikit.distributed.cluster import Workers

    neighbours, passes, killed = Workers.neighbours, [], []

    def kill_a_holder(cluster, futures):
        passes.append(len(futures))
        if len(passes) == 5:
            (holder, *_), *_ = client.who_has(futures).values()
            killed.append(client.run(os.getpid)[holder])
            psutil.Process(killed[0]).kill()
        return neighbours(cluster, futures)

    monkeypatch.setattr(Workers, "neighbours", kill_a_holder)
    ours = sentikit.train(shards, "logistic:C=0.1,tol=1e-9", client=client)
    client.wait_for_workers(2)

    assert killed[0] not in client.run(os.getpid).values()
    usual = sentikit.train(shards, "logistic:C=0.1,tol=1e-9")
    np.testing.assert_allclose(scores(ours), scores(usual), atol=0.005)


def test_nothing_stays_on_the_workers_afterwards(client, shards):
    sentikit.train(shards, "bernoulli-nb", client=client)

    until(lambda: not any(client.has_what().values()))
    assert not client.futures


def test_a_local_cluster_listens_on_loopback_only(client):
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [each for process in processes for each in process.net_connections()]

    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_worker_with_another_version_is_named(client, shards):
    def pretend(version):
        __import__("sentikit").__version__ = version

    worker = min(client.nthreads())
    client.run(pretend, "0.0.1", workers=[worker])
    try:
        with pytest.raises(InputError, match=f"{worker} has sentikit 0.0.1, but the client has"):
            sentikit.rank(shards, client=client)
    finally:
        client.run(pretend, sentikit.__version__)


def test_a_scheduler_with_no_workers_is_refused(shards, monkeypatch):
    from distributed import Client

    monkeypatch.setattr("sentikit.distributed.cluster.WAIT_SECONDS", 0)
    idle = Client(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with idle, pytest.raises(InputError, match="has no workers"):
        sentikit.rank(shards, client=idle)


def test_an_unreachable_scheduler_is_refused(monkeypatch):
    from sentikit.distributed import connecting

    monkeypatch.setattr(connecting, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:  # Bound, so that nobody else has the port, but not listening.
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match="Cannot reach"), connecting.connect(address, None):
            pass


def test_a_missing_extra_is_explained(monkeypatch):
    from sentikit.distributed.connecting import connect

    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="dask extra"), connect("local", None):
        pass


def test_a_command_joins_a_running_scheduler(client, shards):
    test = ["--test", shards / "b.csv", "-m", "bernoulli-nb", "--json"]
    done = run("evaluate", f"{shards}/*", *test, "--scheduler", client.scheduler.address)

    assert done.returncode == 0, done.stderr
    usual = sentikit.evaluate(shards, "bernoulli-nb", test=shards / "b.csv")["bernoulli-nb"]
    assert json.loads(done.stdout)["models"][0]["confusion"] == usual["confusion"]


def test_without_a_scheduler_dask_is_not_imported():
    script = (
        "import sys; from sentikit.cli.commands import app; "
        "app(['rank', 'sample'], standalone_mode=False); "
        "sys.exit('dask' in sys.modules or 'distributed' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a signal to a group")
def test_ctrl_c_leaves_no_worker_and_no_file(write, reviews, tmp_path):
    sentikit.train("sample", "bernoulli-nb").save(model := tmp_path / "m.sentikit")
    for number in range(200):
        write(tmp_path / "in" / f"{number}.jsonl", reviews[:100])
    (spare := tmp_path / "spare").mkdir()
    options = ["-m", model, "-o", spare / "out", "--scheduler", "local", "--jobs", "1", "--explain"]
    with subprocess.Popen(
        [*COMMAND, "predict", tmp_path / "in", *options],
        env=os.environ | {"TMPDIR": str(spare)}, stderr=subprocess.PIPE, text=True,
        start_new_session=True,
    ) as process:  # fmt: skip
        until(lambda: process.poll() is not None or any(spare.glob(".sentikit-*/staged/part-*")))
        children = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read()  # It ends only when every child has let go of it.

    assert (process.returncode, said.splitlines()[-1]) == (130, "Interrupted.")
    assert children and "Traceback" not in said
    assert list(spare.iterdir()) == []


def test_a_worker_that_writes_after_the_client_gave_up_leaves_no_folder(tmp_path):
    from sentikit.labelling.shard_answers import _building, _write

    with pytest.raises(KeyboardInterrupt), _building(tmp_path / "out") as scratch:
        raise KeyboardInterrupt
    with pytest.raises(InputError, match="cannot see the folder"):
        _write(scratch / "part-00000.csv", {"id": ["1"]}, tmp_path / "out")

    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="Signal masks are POSIX")
def test_ctrl_c_still_reaches_a_program_that_starts_a_cluster():
    with sentikit.connect("local", 1):
        assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
