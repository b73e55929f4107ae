"""What one confined run costs, beside the floor of one bare fork. Linux only.

    python autograder/benchmarks/sandbox_run.py [--runs N]

Exits 1 if a warm run passes its target. MEMCOURSE_SANDBOX chooses the layers to measure.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from memcourse.content.course import Course
from memgrader import channel, harness
from memgrader.job import Cell, Job, Libraries
from memgrader.sandbox import open_sandbox

CALLS = (["My name is Ada."], ["I like tea."])
STANDARD = Job((Cell("answer", "def f(text):\n    return text.split()[-2:]"),), "f", CALLS, 5)
LANGCHAIN = Job(
    (
        Cell(
            "answer",
            "from langchain_core.messages import HumanMessage\n"
            "from memcourse import MemoryModel\n"
            "def f(text):\n"
            "    return MemoryModel().invoke([HumanMessage(text)]).content",
        ),
    ),
    "f",
    CALLS,
    5,
    libraries=Libraries(
        ("langchain_core", "memcourse"), ("langchain_core.messages", "memcourse:MemoryModel"), Course().packages
    ),
)
TARGETS = (("standard library", STANDARD, 5), ("LangChain", LANGCHAIN, 15))

FORK = """
import os, statistics, sys, time
times = []
for _ in range(int(sys.argv[1])):
    start = time.perf_counter()
    os.waitpid(os.fork() or os._exit(0), 0)
    times.append(time.perf_counter() - start)
print(1000 * statistics.median(times))
"""
COLD = """
import time
start = time.perf_counter()
from memgrader.job import Cell, Job
from memgrader.sandbox import open_sandbox
with open_sandbox() as sandbox:
    sandbox.run(Job((Cell("answer", "f = int"),), "f", ([],), 5))
print(1000 * (time.perf_counter() - start))
"""


def script_ms(script: str, *arguments: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", script, *arguments]))


def median_ms(action: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def servers_cpu_s() -> float:
    """The CPU time of the servers and of the children that they have reaped."""
    total = 0.0
    for server in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            total += sum(server.cpu_times()[:4])
    return total


def measure(name: str, job: Job, target_ms: float, runs: int) -> bool:
    request = channel.encode_job(job)
    expected = list(map(channel.decode_outcome, list(harness.serve(request))[1:], job.sent))
    own_ms = median_ms(lambda: list(harness.serve(request)), runs)
    with open_sandbox() as sandbox:
        if (outcomes := sandbox.run(job)) != expected or not all(outcome.value for outcome in outcomes):
            sys.exit(f"{name}: the sandbox returned {outcomes}, not {expected}")
        grader_s, servers_s = time.process_time(), servers_cpu_s()
        # Back to back, so that the next child's fork is waited for and counted.
        run_ms = median_ms(lambda: sandbox.run(job), runs)
        grader_ms = 1000 * (time.process_time() - grader_s) / runs
        servers_ms = 1000 * (servers_cpu_s() - servers_s) / runs
    print(
        f"{name}: {run_ms:.2f} ms a run, {run_ms - own_ms:.2f} over the answer's own work (target {target_ms}); "
        f"CPU {grader_ms:.2f} in the grader, {servers_ms:.2f} in server and child"
    )
    return run_ms - own_ms <= target_ms


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure one confined run.")
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    with open_sandbox() as sandbox:
        print(sandbox.description)
    print(f"bare fork, exit and wait: {script_ms(FORK, str(runs)):.2f} ms")
    print(f"import, open, first run and close: {statistics.median(script_ms(COLD) for _ in range(9)):.0f} ms")
    met = [measure(name, job, target_ms, runs) for name, job, target_ms in TARGETS]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
