"""Scan on Ray Data. This process still reads the input and writes the results, so both stay local."""

import logging
import os
import pickle
import secrets
import socket
import sys
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from filelock import FileLock

import hateblur
from hateblur.batch.job import Engine, Job
from hateblur.bundle import MANIFEST, Bundle, checksum
from hateblur.errors import HateblurError, needs_extra
from hateblur.home import data_home
from hateblur.results import Result

LOCAL = "local"
# A dataset takes this many batches for each core: enough to pay for starting its actors, and no more
# than that, because its rows wait in this process's memory.
BATCHES_A_CORE = 40
RETRIES = 10  # of a batch whose worker died. Ray's default, no limit, would never give up on a fatal text.
# The first is read on Linux too. With it, a Ray that we start listens on loopback, and this process does
# not look for its own address by aiming a socket at a public one. It can still join any cluster.
PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
# Given a TPU to detect, Ray would ask Google's metadata server about it.
LOCAL_NODE: dict[str, Any] = {"num_gpus": 0, "resources": {"TPU": 0}, "include_dashboard": False}


class Worker:
    """An actor with a Scanner on one core. Batches travel pickled, as Arrow cannot hold every string."""

    def __init__(self, job: Job, scanner: Callable[..., Any], bundle: "ShippedBundle", release: str) -> None:
        if version("hateblur") != release:
            raise HateblurError(f"a node has hateblur {version('hateblur')}, and this machine has {release}")
        self._scan = job.load(scanner, bundle.folder_here(), threads=1)

    def __call__(self, batch: dict[str, bytes]) -> dict[str, bytes]:
        return {"results": pickle.dumps(self._scan(pickle.loads(batch["texts"])))}


class ShippedBundle:
    """A bundle on its way to the nodes, so that all of them scan with the very same model."""

    def __init__(self, bundle: Bundle, fetch: Callable[[], dict[str, bytes]]) -> None:
        self._folder = bundle.folder.resolve()
        self._checksum = checksum(bundle / MANIFEST)
        self._fetch = fetch

    def folder_here(self) -> Path:
        """The bundle's own folder if this node has it, or else a copy that is kept for next time."""
        if self._is_at(self._folder):
            return self._folder
        copy = data_home() / "shipped" / self._checksum[:16]
        copy.mkdir(parents=True, exist_ok=True)
        with FileLock(copy.with_suffix(".lock")):
            if not self._is_at(copy):
                for name, content in self._fetch().items():
                    (copy / name).parent.mkdir(parents=True, exist_ok=True)
                    (copy / name).write_bytes(content)
        return copy

    def _is_at(self, folder: Path) -> bool:
        try:
            return checksum(Bundle.open(folder) / MANIFEST) == self._checksum
        except HateblurError:
            return False


def contents(bundle: Bundle) -> dict[str, bytes]:
    return {name: (bundle / name).read_bytes() for name in (*bundle.manifest.files, MANIFEST)}


@contextmanager
def on_ray(job: Job) -> Iterator[Engine]:
    assert job.ray
    bundle = Bundle.open(job.model)
    # Ray prints to standard output, which is the results' alone.
    with redirect_stdout(sys.stderr), _connected(job.ray, job.cores) as ray:
        files = ray.put(contents(bundle))
        arguments = (
            job,
            hateblur.Scanner,
            ShippedBundle(bundle, lambda: ray.get(files)),
            version("hateblur"),
        )

        def engine(batches: Iterator[list[str]]) -> Generator[list[Result], None, None]:
            while True:
                cores = max(int(ray.cluster_resources().get("CPU", 0)), 1)  # nodes may come and go
                items = [{"texts": pickle.dumps(texts)} for texts in islice(batches, cores * BATCHES_A_CORE)]
                if not items:
                    return
                scanned = ray.data.from_items(items, override_num_blocks=len(items)).map(
                    Worker,
                    fn_constructor_args=arguments,
                    compute=ray.data.ActorPoolStrategy(size=min(cores, len(items))),
                    num_cpus=1,
                    max_task_retries=RETRIES,
                )
                yield from (pickle.loads(row["results"]) for row in scanned.iter_rows())

        try:
            yield engine
        except ray.exceptions.RayError as error:
            raise HateblurError(f"Ray could not finish the scan: {_last_line(error)}") from error


def without_cloud_probes() -> AbstractContextManager[object]:
    """Start Ray under this to leave out its dashboard process.

    With the dashboard and usage statistics both off, that process is still started, and still calls the
    metadata addresses of three cloud providers. No option stops it, and a scan does not need it.
    """
    return patch("ray._private.node.Node.start_api_server")


@contextmanager
def _connected(address: str, cores: int) -> Iterator[Any]:
    if address not in (LOCAL, "auto"):
        _check_reachable(address)
    os.environ.update(PRIVATE)  # Ray reads these as it is imported
    # Ray Data logs an error about its own arguments for every dataset, though nothing is wrong.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == LOCAL:
        # Ray runs any code that it is sent, and other accounts can reach loopback.
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex())
    with needs_extra("ray"):
        import ray
        import ray.data
    # Only these arguments can limit the retries. pyproject.toml stops short of the Ray that drops them.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            with without_cloud_probes():
                ray.init(LOCAL, num_cpus=cores, **LOCAL_NODE, **quiet)
        else:
            ray.init(address, **quiet)
    except Exception as error:  # a start that times out raises nothing narrower
        raise HateblurError(f"Cannot use Ray at {address}: {_last_line(error)}") from error
    try:
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        yield ray
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself tries a wrong address for minutes."""
    try:
        place = urlsplit(f"//{address}")
        if "://" in address or not (place.hostname and place.port):
            raise ValueError("give its head node as HOST:PORT, or `auto` on a node of the cluster")
        socket.create_connection((place.hostname, place.port), timeout=5).close()
    except (OSError, ValueError) as error:
        raise HateblurError(f"Cannot use Ray at {address}: {error}") from error


def _last_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1]
