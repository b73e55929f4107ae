"""The system calls an answer may make. Any other fails with PermissionError.

Calls are named, and the system's libseccomp numbers them, so the list serves every architecture.
"""

import ctypes
import errno
import os
from collections.abc import Iterator

from memgrader.sandbox.linux.libc import prepared

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 eventfd2 recvfrom recvmsg
    getsockname getpeername getsockopt shutdown
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd
    brk mmap munmap mremap mprotect madvise msync
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group restart_syscall
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid gettid getppid getuid geteuid getgid getegid getrusage getrlimit getrandom uname sysinfo
"""
# Safe only where Landlock or a mount namespace decides which files they reach.
_ON_FILES = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync chdir fchdir umask"

_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_MASKED_EQUAL = 7
_OPTIMIZE, _BINARY_TREE = 8, 2
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_INT, _POINTER = 2**32 - 1, 2**64 - 1
_CLONE_FILES, _CLONE_VFORK, _CLONE_THREAD = 0x400, 0x4000, 0x10000
_AF_UNIX = _SOCK_STREAM = 1
# Duplicating, flags and SQLite's locks. F_SETOWN is left out: it would send signals to another process.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
_FIONBIO, _FIONCLEX, _FIOCLEX = 0x5421, 0x5450, 0x5451

_Test = tuple[int, int, int]
"""An argument's position, a mask, and what the masked argument must equal."""


class _Comparison(ctypes.Structure):
    _fields_ = (("arg", ctypes.c_uint), ("op", ctypes.c_int), ("mask", ctypes.c_uint64), ("value", ctypes.c_uint64))


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


class Filter:
    """Compiled once in the server, and enforced by each child."""

    def __init__(self, *, files: bool) -> None:
        code = _compile(files)
        program = ctypes.pointer(_Program(len(code) // 8, code))
        self.enforce = prepared("prctl", _PR_SET_SECCOMP, _MODE_FILTER, program, 0, 0)


def _rules(files: bool) -> Iterator[tuple[str, list[_Test]]]:
    for name in _ALLOWED.split():
        yield name, []
    # Ordinary threads only: one with its own descriptors would get round their limit, and a vfork is not seen to sleep.
    yield "clone", [(0, _CLONE_THREAD | _CLONE_FILES | _CLONE_VFORK, _CLONE_THREAD | _CLONE_FILES)]
    # asyncio wakes itself through a pair. A datagram pair could be aimed at another socket.
    yield "socketpair", [(0, _INT, _AF_UNIX), (1, 0xF, _SOCK_STREAM)]
    yield "sendto", [(4, _POINTER, 0)]
    yield "prlimit64", [(0, _INT, 0), (2, _POINTER, 0)]
    for command in _FCNTL_COMMANDS:
        yield "fcntl", [(1, _INT, command)]
    for request in (_FIONBIO, _FIONCLEX, _FIOCLEX):
        yield "ioctl", [(1, _INT, request)]
    if files:
        for name in _ON_FILES.split():
            yield name, []
        for name, flags in (("open", 1), ("openat", 2)):
            # Before its third ABI, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
            yield name, [(flags, os.O_TRUNC, 0)]
            yield name, [(flags, os.O_ACCMODE, os.O_WRONLY)]
            yield name, [(flags, os.O_ACCMODE, os.O_RDWR)]


def _compile(files: bool) -> bytes:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(_ERRNO | errno.EPERM)))
    library.seccomp_attr_set(context, _OPTIMIZE, _BINARY_TREE)  # an old libseccomp refuses, and is merely slower

    def add(action: int, name: str, tests: list[_Test]) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # otherwise this architecture has no such call
            comparisons = [_Comparison(arg, _MASKED_EQUAL, mask, value) for arg, mask, value in tests]
            array = (_Comparison * len(tests))(*comparisons)
            _check(library.seccomp_rule_add_array(context, ctypes.c_uint32(action), number, len(tests), array))

    for name, tests in _rules(files):
        add(_ALLOW, name, tests)
    # A filter cannot see clone3's flags. Told that it does not exist, the C library falls back on clone.
    add(_ERRNO | errno.ENOSYS, "clone3", [])
    reading, writing = os.pipe()
    with open(reading, "rb") as code:
        with open(writing, "wb"):
            _check(library.seccomp_export_bpf(context, writing))
        library.seccomp_release(context)
        return code.read()


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")
