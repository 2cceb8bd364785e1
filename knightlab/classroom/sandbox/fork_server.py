"""The process that forks Landlock's workers, and the lock that each of them puts on itself.

It runs no student's code and reads no student's job, so a worker inherits nothing of another's.
"""

import errno
import fcntl
import gc
import json
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

from landlockpy import AccessFS, Ruleset
from seccompy import Action, ArgCmp, CmpOp, Filter

from knightlab.classroom.sandbox import jobs

assert sys.platform == "linux"

_MOST_OPEN_FILES = 64
_CLONE_THREAD = 0x10000
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = (
    AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)

# Landlock decides which files these reach. Every other system call fails: so a worker has no
# socket, starts no process, and sends no signal, however old the kernel's Landlock is.
_SYSTEM_CALLS = [
    # Files and folders.
    *("read", "readv", "pread64", "write", "writev", "pwrite64", "lseek", "close", "dup", "dup3"),
    *("pipe2", "ftruncate", "fsync", "fdatasync", "fstat", "newfstatat", "statx", "faccessat"),
    *("faccessat2", "readlinkat", "getdents64", "getcwd", "chdir", "fchdir", "mkdirat", "unlinkat"),
    *("renameat", "renameat2", "ppoll", "pselect6"),
    # Memory, threads, and its own signals.
    *("brk", "mmap", "munmap", "mremap", "mprotect", "madvise", "futex", "rseq", "set_robust_list"),
    *("sched_yield", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "setitimer"),
    *("restart_syscall", "exit", "exit_group"),
    # The time, and facts about itself.
    *("clock_gettime", "clock_getres", "clock_nanosleep", "nanosleep", "gettimeofday", "times"),
    *("getrusage", "getrandom", "getpid", "gettid", "getuid", "geteuid", "getgid", "getegid"),
    *("uname", "sysinfo", "sched_getaffinity"),
]
_SYSTEM_CALLS_OF_X86 = [
    *("stat", "lstat", "access", "readlink", "dup2", "pipe", "mkdir", "rmdir", "unlink", "rename"),
    *("poll", "select", "alarm", "arch_prctl"),
]


def system_call_filter() -> Filter:
    calls = Filter(default=Action.ERRNO | errno.EPERM)
    opens = {"openat": 2}  # the place of each one's flags
    for name in _SYSTEM_CALLS:
        calls.allow(name)
    if os.uname().machine == "x86_64":
        opens["open"] = 1
        for name in _SYSTEM_CALLS_OF_X86:
            calls.allow(name)
    # An old Landlock does not see a file being emptied, unless it is opened for writing too.
    for name, flags in opens.items():
        calls.allow(name, args=[ArgCmp(flags, CmpOp.MASKED_EQ, 0, mask=os.O_TRUNC)])
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.allow(name, args=[ArgCmp(flags, CmpOp.MASKED_EQ, mode, mask=os.O_ACCMODE)])
    calls.allow("fcntl", args=[ArgCmp(1, CmpOp.LE, fcntl.F_SETFL)])  # F_SETOWN sends signals
    calls.allow("fcntl", args={1: fcntl.F_DUPFD_CLOEXEC})
    calls.allow("prlimit64", args={0: 0, 2: 0})  # to read its own limits
    calls.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, mask=_CLONE_THREAD)])
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be seen; the C library then uses clone
    calls.errno("ioctl", errno.ENOTTY)
    return calls


def lock_in(scratch: str, readable: list[str], largest_file: int, calls: Filter) -> None:
    """From now on, this process writes only in `scratch`. Nothing can undo that."""
    os.chdir(scratch)
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = scratch
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    resource.setrlimit(resource.RLIMIT_NOFILE, (_MOST_OPEN_FILES, _MOST_OPEN_FILES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # a file that grows too large ends the worker
    with Ruleset() as rules:
        for place in readable:
            rules.allow_path(place, _READ if os.path.isdir(place) else AccessFS.READ_FILE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(scratch, _READ | _WRITE)
        rules.restrict()
    calls.load()


def main() -> None:
    """For each order on the standard input, fork a worker, and reply with its id."""
    orders, folder = socket.socket(fileno=os.dup(0)), Path.cwd()
    settings = json.loads((folder / "settings.json").read_bytes())
    jobs.warm_up(settings["warm_up"])
    calls = system_call_filter()
    assert calls.program  # it is compiled now, and not by each worker
    gc.freeze()  # so that collecting garbage in a worker does not copy all of this
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a worker that ends leaves no zombie
    try:
        while (order := socket.recv_fds(orders, 4096, 1))[0]:
            scratch, (channel,), *_ = order
            if pid := os.fork():
                os.close(channel)
                orders.send(str(pid).encode())
            else:
                _become_worker(channel, os.fsdecode(scratch), settings, calls)
    finally:  # the grader is gone
        shutil.rmtree(folder, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)


def _become_worker(channel: int, scratch: str, settings: dict[str, Any], calls: Filter) -> None:
    try:
        os.dup2(channel, 0)
        os.dup2(channel, 1)
        os.closerange(3, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
        lock_in(scratch, settings["readable"], settings["largest_file"], calls)
        jobs.serve(*jobs.keep_streams())
    except Exception as error:
        print(f"A worker could not lock itself in: {error}", file=sys.stderr)
    finally:
        os._exit(1)
