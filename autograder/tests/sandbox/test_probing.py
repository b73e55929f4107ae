"""The layers are chosen by trying them. Here the kernel really refuses, as a container's profile makes it."""

import os
import subprocess
import sys

import pytest

GRADER = """
import ctypes, errno, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
context = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
for name in sys.argv[1:]:
    number = seccomp.seccomp_syscall_resolve_name(name.encode())
    assert seccomp.seccomp_rule_add_array(context, 0x50000 | errno.EPERM, number, 0, None) == 0
assert seccomp.seccomp_load(context) == 0
"""
RUN = """
from memgrader.job import Cell, Job
from memgrader.sandbox import open_sandbox
with open_sandbox() as sandbox:
    [outcome] = sandbox.run(Job((Cell("answer", "f = abs"),), "f", ([-1],), 20))
    print(outcome.value, sandbox.isolated, sandbox.description)
"""


@pytest.fixture
def grade(opened, monkeypatch):
    opened("")  # this host must have every layer for one to be taken away
    monkeypatch.delenv("MEMCOURSE_SANDBOX", raising=False)

    def run(script, *arguments, **environment):
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.check_output(command, text=True, env=os.environ | environment).strip()

    return run


@pytest.mark.parametrize(
    ("refused", "layers"),
    [
        (["unshare"], "Landlock + seccomp"),
        (["mount"], "Landlock + seccomp"),
        (["landlock_create_ruleset"], "namespaces + seccomp"),
        (["unshare", "landlock_create_ruleset"], "seccomp"),
    ],
)
def test_a_layer_that_the_kernel_refuses_is_left_out(refused, layers, grade):
    assert grade(GRADER + RUN, *refused) == f"1 True Linux fork server, confined by {layers}"


def test_a_kernel_that_refuses_seccomp_gives_no_isolation(grade):
    assert grade(GRADER + RUN, "prctl").startswith("1 False portable")


def test_a_host_without_libseccomp_gives_no_isolation_and_says_why(grade, tmp_path):
    (tmp_path / "libseccomp.so.2").touch()
    printed = grade(RUN, LD_LIBRARY_PATH=f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}")
    assert printed.startswith("1 False portable")
    assert "libseccomp" in printed
