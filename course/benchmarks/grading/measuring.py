"""What commands cost, with every process that they start. Linux only."""

import ctypes
import os
import resource
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_S = 0.25


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float

    def __str__(self) -> str:
        return f"wall {self.wall_s:7.1f} s   CPU {self.cpu_s:7.1f} s   peak PSS {self.peak_mb:4.0f} MB"


def run(folder: Path, *command: str) -> None:
    """Runs a command of this environment, and ends the benchmark if it fails."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with tempfile.TemporaryFile("w+") as log:
        if subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, stdout=log, stderr=log).returncode:
            log.seek(0)
            sys.exit(f"`{' '.join(command)}` failed in {folder}:\n{log.read()[-4000:]}")


def measure(folder: Path, *commands: tuple[str, ...]) -> Cost:
    # Orphans become our children, so that the CPU time of a process that nobody waited for is counted too.
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        sys.exit("This kernel does not let the benchmark adopt orphans, so it cannot count their CPU time.")
    samples, finished = [0], threading.Event()

    def sample() -> None:
        while not finished.wait(_SAMPLE_S):
            samples.append(sum(map(_memory, psutil.Process().children(recursive=True))))

    os.sync()  # or writing out the class that was just made would be charged to the command
    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    cpu_s, start = _children_cpu_s(), time.perf_counter()
    for command in commands:
        run(folder, *command)
    wall_s = time.perf_counter() - start
    finished.set()
    sampler.join()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(wall_s, _children_cpu_s() - cpu_s, max(samples) / 1e6)


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory(process: psutil.Process) -> int:
    """PSS, which counts a shared page once. Where that may not be read, RSS, which is never less."""
    with suppress(psutil.NoSuchProcess):
        with suppress(psutil.AccessDenied):
            return int(process.memory_full_info().pss)
        return int(process.memory_info().rss)
    return 0
