"""The fork server. It keeps one confined child waiting, and never sees a job or a result.

It first sends a JSON greeting, then each child's pid and sockets. The grader's requests are in `requests`.
"""

import ctypes
import gc
import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from typing import Any, NoReturn

from memgrader import channel, harness
from memgrader.errors import GraderError
from memgrader.sandbox import launch, rehearsal
from memgrader.sandbox.backend import CannotConfineError
from memgrader.sandbox.linux import broker, confinement, namespaces, readable, requests
from memgrader.sandbox.linux.confinement import Confinement

_PARENT_CHECK_MS = 500
_CHANNEL, _BROKER = 3, 4
# The server holds only a handful, all low. An old kernel closes a range one descriptor at a time.
_DESCRIPTORS_END = 256


def main() -> None:
    gc.disable()  # loading makes little garbage, and collecting during it is a good part of its time
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the grader ignores it, no exit status would be kept
    settings = launch.read_settings()
    control = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)  # the null device
    try:
        plan, confined = _prepare(settings)
    except Exception as error:
        kind = "unavailable" if isinstance(error, CannotConfineError) else "error"
        text = str(error) if isinstance(error, GraderError) else f"the sandbox could not be set up: {error!r}"
        control.send(json.dumps({kind: text}).encode())
        os._exit(1)
    try:
        marks = plan.marks if confined.brokered else {}
        control.send(json.dumps({"layers": confined.layers, "scratch": confined.scratch, "marks": marks}).encode())
        _serve(control, confined, plan, settings["parent"])
    finally:
        with suppress(OSError):
            confined.close()
        os._exit(0)


def _prepare(settings: dict[str, Any]) -> tuple[readable.Readable, Confinement]:
    packages = launch.find_packages(settings["packages"])
    switches = settings["switches"]
    # Tried apart first: some hosts let `unshare` succeed and refuse the steps after it.
    mounted = "no-namespaces" not in switches and confinement.succeeds(confinement.try_namespaces)
    landlocked = "no-landlock" not in switches and confinement.succeeds(confinement.try_landlock)
    if mounted:
        namespaces.enter()
    launch.preload([*launch.COMMON_MODULES, *settings["preload"]])
    rehearsal.rehearse(settings["warm"])
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise CannotConfineError("the libseccomp library is not installed") from None
    plan = readable.find_readable(packages, settings["private"])
    confined = Confinement(plan, mounted=mounted, landlocked=landlocked, temporary=settings["temporary"])
    if not confinement.succeeds(confined.prove):
        confined.close()
        raise CannotConfineError("this kernel does not enforce seccomp filters")
    sys.dont_write_bytecode = True
    # A collection in a child would otherwise copy every page that holds an object.
    gc.freeze()
    gc.enable()
    return plan, confined


def _serve(control: socket.socket, confined: Confinement, plan: readable.Readable, parent: int) -> None:
    waiting = select.poll()
    waiting.register(control, select.POLLIN)

    def receive() -> bytes:
        # A process that the grader forked can hold the socket open after the grader has gone.
        while not waiting.poll(_PARENT_CHECK_MS):
            if os.getppid() != parent:
                return b""
        return control.recv(requests.LONGEST)

    living: list[int] = []
    try:
        while True:
            pid, descriptors = _fork(confined)
            living.append(pid)
            # The last child is dying while the next is forked, and is gone before anyone can give that one a job.
            while len(living) > 1:
                os.waitpid(living.pop(0), 0)
                confined.clear_scratch()
            socket.send_fds(control, [b"%d" % pid], descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
            while (request := receive()) == requests.STATUS:
                control.send(_status(pid))
            if not request:
                return
            os.kill(pid, signal.SIGKILL)
            # Checked again here, because a path through /proc/self means something else to the grader.
            if request.startswith(requests.LOAD) and plan.allows(os.path.realpath(path := os.fsdecode(request[1:]))):
                _load(path)
                confined.measure()
    finally:
        for pid in living:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _fork(confined: Confinement) -> tuple[int, list[int]]:
    """A new child's pid, and the grader's ends of its sockets."""
    pairs = [socket.socketpair()]
    if confined.brokered:
        pairs.append(socket.socketpair(type=socket.SOCK_SEQPACKET))
    inner = [pair[0].detach() for pair in pairs]
    outer = [pair[1].detach() for pair in pairs]
    pid = os.fork()
    if pid == 0:
        _be_child(confined, inner)
    for descriptor in inner:
        os.close(descriptor)
    return pid, outer


def _status(pid: int) -> bytes:
    # Not reaped yet, so that the pid cannot pass to another process while the grader holds it.
    result = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    if result is None:
        return requests.ALIVE
    return b"%d" % (result.si_status if result.si_code == os.CLD_EXITED else -result.si_status)


def _load(path: str) -> None:
    """Map an extension module, and the rest of its package's, so that children can import them without `open`."""
    root = os.path.dirname(path)
    while os.path.exists(os.path.join(os.path.dirname(root), "__init__.py")):
        root = os.path.dirname(root)
    paths = [path]
    if os.path.exists(os.path.join(root, "__init__.py")):
        paths += [f"{folder}/{name}" for folder, _, names in os.walk(root) for name in names if name.endswith(".so")]
    for library in paths:
        with suppress(OSError):
            ctypes.CDLL(library)


def _be_child(confined: Confinement, descriptors: list[int]) -> NoReturn:
    line = descriptors[0]
    try:
        try:
            confined.enforce()
            line = os.dup2(line, _CHANNEL)
            if confined.brokered:
                broker.install(os.dup2(descriptors[1], _BROKER))
            os.closerange(_CHANNEL + len(descriptors), _DESCRIPTORS_END)
        except Exception as error:
            launch.send_line(line, channel.encode_fault(repr(error)))
            raise
        launch.send_line(line, launch.READY)
        request, _, bytecode = b"".join(iter(lambda: os.read(line, 2**16), b"")).partition(b"\n")
        if confined.scratch:  # only now has it been cleared
            os.chdir(confined.scratch)
        for result in harness.serve(request, bytecode):
            launch.send_line(line, result)
        os.close(line)  # the grader may be waiting for this, and an exit gets to it last
        os._exit(0)
    finally:
        os._exit(1)
