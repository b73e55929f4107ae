"""Real servers on loopback, around the small class of the classroom's tests."""

import runpy
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

_classroom = runpy.run_path(str(Path(__file__).parents[1] / "classroom/conftest.py"))
command, small_course, new_classroom, classroom = (
    _classroom[name] for name in ("command", "small_course", "new_classroom", "classroom")
)


class Servers:
    """Starts processes with their output in a log, and ends each with all that it started."""

    def __init__(self, logs):
        self._logs, self._started = logs, []

    def start(self, *args, **options):
        log = self._logs / f"{len(self._started)}.log"
        with log.open("wb") as out:
            process = psutil.Popen(list(map(str, args)), stdin=subprocess.DEVNULL, stdout=out, stderr=out, **options)
        process.log = log
        self._started.append(process)
        return process

    def stop(self, process, grace_s=0):
        if process.poll() is not None:
            return
        family = [process, *process.children(recursive=True)]
        if grace_s:
            process.terminate()
            psutil.wait_procs([process], grace_s)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()

    def close(self):
        for process in reversed(self._started):
            self.stop(process)

    @staticmethod
    def free_ports(count):
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
        ports = [listener.getsockname()[1] for listener in listeners]
        for listener in listeners:
            listener.close()
        return ports

    @staticmethod
    def wait_until(condition, process):
        deadline = time.monotonic() + 240
        while not (found := condition()):
            assert process.poll() is None and time.monotonic() < deadline, process.log.read_text()
            time.sleep(0.05)
        return found


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    started = Servers(tmp_path_factory.mktemp("logs"))
    yield started
    started.close()


@pytest.fixture(scope="session")
def class_at():
    """The `Classroom` helper for a class folder that a test makes itself."""
    return _classroom["Classroom"]
