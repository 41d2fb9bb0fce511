"""Runs `hateblur scan ARGUMENTS --ray ADDRESS` on a two-node cluster, and kills a worker on the way."""

import os
import signal
import sys
import time
from pathlib import Path

import ray
from ray.cluster_utils import Cluster

import hateblur
from hateblur.batch import cluster, pipeline
from hateblur.cli import main
from hateblur.scanner import Scanner

MARKS = Path("marks").resolve()


class Mortal(Scanner):
    """The real Scanner. It waits until both nodes have work, and dies the first time it meets "fatal"."""

    def scan(self, texts, **options):
        (MARKS / f"node-{ray.get_runtime_context().get_node_id()}").touch()
        deadline = time.monotonic() + 60
        while len(list(MARKS.glob("node-*"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.2)
        if "fatal" in texts and not (MARKS / "killed").exists():
            (MARKS / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().scan(texts, **options)


if __name__ == "__main__":
    assert os.environ.items() >= cluster.PRIVATE.items(), "Ray would reach beyond this machine"
    MARKS.mkdir(exist_ok=True)
    hateblur.Scanner = Mortal
    pipeline.BATCH_ROWS, cluster.BATCHES_A_CORE = 4, 12
    nodes = Cluster()
    try:
        with cluster.without_cloud_probes():
            for _ in range(2):
                nodes.add_node(num_cpus=1, **cluster.LOCAL_NODE)
        main(["scan", *sys.argv[1:], "--ray", nodes.address])
    finally:
        nodes.shutdown()
