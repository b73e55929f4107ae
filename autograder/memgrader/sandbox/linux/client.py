"""The grader's end of a fork server."""

import json
import os
import resource
import select
import signal
import socket
import subprocess
import time
from contextlib import suppress
from typing import Any

from memgrader import channel
from memgrader.errors import GraderError
from memgrader.job import Ending, Job, Libraries, Outcome
from memgrader.sandbox import launch, limits, watch
from memgrader.sandbox.backend import CannotConfineError
from memgrader.sandbox.linux import broker, requests, scratch
from memgrader.sandbox.linux.bytecode import bytecode_for
from memgrader.sandbox.linux.readable import Readable
from memgrader.sandbox.watch import LostError

_CHUNK = 2**16
_LONGEST_GREETING = 2**18
_EXIT_S = 2.0
_UNWATCHED_S = 0.01


class ForkServer:
    def __init__(self, libraries: Libraries, private: list[str], switches: list[str]) -> None:
        temporary = os.environ.get("TMPDIR") or "/tmp"
        command = launch.command(
            "memgrader.sandbox.linux.server", libraries, private=private, switches=switches, temporary=temporary
        )
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(limits.START_S)
        with theirs:
            # A session of its own keeps Ctrl-C at a terminal from looking like an answer's death.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env=launch.environment() | {"LD_BIND_NOW": "1"},  # or each child would look up symbols again
                start_new_session=True,
            )
        self._greeting: dict[str, Any] = {}
        self.host_scratch: str | None = None
        self.plan = Readable({})
        self.loaded: set[str] = set()

    def layers(self) -> tuple[str, ...]:
        if not self._greeting:
            greeting = json.loads(self._receive(_LONGEST_GREETING)[0])
            if "unavailable" in greeting:
                raise CannotConfineError(greeting["unavailable"])
            if "error" in greeting:
                raise GraderError(greeting["error"])
            self.host_scratch = None if "namespaces" in greeting["layers"] else greeting["scratch"]
            self.plan = Readable(greeting["marks"])
            self._greeting = greeting
        return tuple(self._greeting["layers"])

    def run(self, job: Job) -> list[Outcome]:
        self.layers()
        request = channel.encode_job(job) + b"\n" + bytecode_for(job)
        while True:
            pid, descriptors = self._receive()
            child = _Child(self, int(pid), descriptors)
            try:
                child.start(request, limits.backstop_s(job.longest_s))
                if not job.replay:  # a replay's time is added up from its start
                    child.let_finish(min(_UNWATCHED_S, job.limit_s / 10))
                outcomes = watch.collect(child, job, launch.READY)
            except broker.NeedsLoadingError as need:
                self._control.send(requests.LOAD + os.fsencode(need.path), socket.MSG_NOSIGNAL)
                continue
            finally:
                child.close()
            # The results stand even if the server has just died: the next run will find that out.
            with suppress(OSError):
                self._control.send(requests.NEXT, socket.MSG_NOSIGNAL)
            return outcomes

    def child_status(self) -> int | None:
        self._control.send(requests.STATUS, socket.MSG_NOSIGNAL)
        reply = self._receive()[0]
        return None if reply == requests.ALIVE else int(reply)

    def close(self) -> None:
        with suppress(OSError, GraderError):
            self._control.settimeout(0)
            self.layers()  # a greeting that nobody has read names a scratch folder to remove
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            # Let it reap its child, unless it is still loading and has none.
            self._control.settimeout(_EXIT_S if self._greeting else 0)
            while self._control.recv(requests.LONGEST):
                pass
        self._process.kill()
        self._process.wait()
        self._control.close()
        if self.host_scratch:
            with suppress(OSError):
                scratch.remove(self.host_scratch)

    def _receive(self, size: int = requests.LONGEST) -> tuple[bytes, list[int]]:
        try:
            message, descriptors, _, _ = socket.recv_fds(self._control, size, 2)
        except OSError as error:
            raise LostError(f"the sandbox's server stopped answering: {error}") from error
        if not message:
            raise LostError("the sandbox's server died")
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        return message, descriptors


class _Child:
    """One confined child, seen from outside."""

    def __init__(self, server: ForkServer, pid: int, descriptors: list[int]) -> None:
        if not descriptors:
            raise GraderError("the grader has too many files open to run an answer")
        self._server, self._pid = server, pid
        self._channel = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptors[0])
        self._broker = socket.socket(fileno=descriptors[1]) if descriptors[1:] else None
        self._waiting = select.poll()
        for descriptor in descriptors:
            self._waiting.register(descriptor, select.POLLIN)
        self._clock = (~pid << 3) | 2  # what clock_getcpuclockid(3) returns: the CPU time of all its threads
        self._silent = False

    def start(self, request: bytes, backstop_s: int) -> None:
        with suppress(PermissionError, ValueError):
            resource.prlimit(self._pid, resource.RLIMIT_CPU, (backstop_s, backstop_s + 1))
        self._channel.settimeout(limits.START_S)
        with suppress(BrokenPipeError):  # it has failed to confine itself, and its first line says why
            self._channel.sendall(request, socket.MSG_NOSIGNAL)
        self._channel.shutdown(socket.SHUT_WR)

    def let_finish(self, timeout_s: float) -> None:
        """Wait a moment for it to hang up. Most jobs are over by then, and their lines are read in one go."""
        self._waiting.modify(self._channel, select.POLLRDHUP)
        self._waiting.poll(timeout_s * 1000)
        self._waiting.modify(self._channel, select.POLLIN)

    def read(self, timeout_s: float) -> bytes:
        data = b""
        for descriptor, _ in self._waiting.poll(timeout_s * 1000):
            if self._broker and descriptor == self._broker.fileno():
                if not broker.answer(self._broker, self._server.plan, self._server.loaded):
                    self._waiting.unregister(descriptor)
                continue
            with suppress(ConnectionResetError):
                data = os.read(descriptor, _CHUNK)
            if not data:
                self._silent = True
                self._waiting.unregister(descriptor)
        return data

    def cpu_s(self) -> float:
        return time.clock_gettime(self._clock)

    def idleness(self) -> float:
        """1 if every thread sleeps. One that is waiting for a core or for the disk is not idle."""
        for thread in self._threads():
            try:
                with open(f"/proc/{self._pid}/task/{thread}/stat", "rb", buffering=0) as stat:
                    if stat.read().rpartition(b") ")[2][:1] not in (b"S", b"Z"):
                        return 0
            except (FileNotFoundError, ProcessLookupError):  # it ran, and ended, just now
                return 0
        return 0 if self._broker and self._waiting.poll(0) else 1  # it may be waiting for us to open a file

    def stopped(self) -> Outcome | None:
        if self._silent and (status := self._server.child_status()) is not None:
            # A child can send no signal, not even to itself.
            if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
                raise LostError("something outside the sandbox killed the answer's process; is memory short?")
            return watch.death(status)
        if len(self._threads()) > limits.THREADS:
            return Outcome(Ending.MEMORY, detail=f"it started more than {limits.THREADS} threads")
        if self._server.host_scratch and scratch.is_overfull(self._server.host_scratch, self._pid):
            return Outcome(Ending.DIED, detail="it wrote more files than its scratch folder holds")
        return None

    def close(self) -> None:
        self._channel.close()
        if self._broker:
            self._broker.close()

    def _threads(self) -> list[str]:
        return os.listdir(f"/proc/{self._pid}/task")
