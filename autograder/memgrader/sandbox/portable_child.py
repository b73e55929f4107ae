"""The portable back end's child: loads its libraries, runs one job, and ends with its grader."""

import faulthandler
import os
import shutil
import sys
import threading
from typing import BinaryIO

from memgrader import channel, harness
from memgrader.errors import GraderError
from memgrader.sandbox import launch, limits, watch


def main() -> None:
    settings = launch.read_settings()
    scratch = os.getcwd()
    requests, results = os.fdopen(os.dup(0), "rb"), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):
        os.dup2(null, standard)
    launch.use_scratch(scratch)
    try:
        launch.find_packages(settings["packages"])
    except GraderError as error:
        launch.send_line(results, str(error).encode())
        return
    launch.preload(settings["preload"])
    launch.send_line(results, b"%b %d" % (launch.READY, os.getpid()))
    request = requests.readline()
    if not request:
        _leave(scratch)
    job = channel.decode_job(request)
    if sys.platform != "win32":
        # On Windows, a thread blocked on a pipe can hang the loading of a DLL.
        threading.Thread(target=_end_with_grader, args=(requests, scratch), daemon=True).start()
    # This timer needs no GIL, so it also ends an orphan that is stuck inside one long C call.
    longest_s = limits.START_S + watch.longest_wait_s(job.limit_s * len(job.calls))
    faulthandler.dump_traceback_later(longest_s, exit=True, file=null)
    for line in harness.serve(request):
        launch.send_line(results, line)
    os._exit(0)


def _end_with_grader(requests: BinaryIO, scratch: str) -> None:
    requests.read()
    _leave(scratch)


def _leave(scratch: str) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)
