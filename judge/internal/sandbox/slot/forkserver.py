"""A CPython or PyPy that has started up once, and forks a new process for each run.

It is started as `python [flags] -c SOURCE`, with a socket to its slot as
descriptor 3. A request has a run's descriptors, limits and arguments. The server
opens no file of a run and reads none of those descriptors. The child confines
itself, and then behaves as `python [flags] script args` would.

Messages to the slot are `ready`, then for each request `started PID MAPPED_PAGES` from
the child unless it declines, and `ended STATUS MICROSECONDS KIBIBYTES` from the server.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

# A script's own modules would not shadow these in a cold interpreter either.
STARTUP_MODULES = set(sys.modules) - {"__future__"}
STARTUP_GLOBALS = [name for name in globals() if name.startswith("__")]
# Unless a flag forbids it, the script's folder comes first, where -c puts "".
SCRIPT_ON_PATH = sys.path[0] == ""
if SCRIPT_ON_PATH:
    del sys.path[0]

import _socket
import _thread
import atexit
import builtins
import gc
import io
import os
import random
import resource
import threading
import types
from importlib.machinery import SourceFileLoader
from typing import Any

PRELOADED = (
    "array bisect collections collections.abc copy functools heapq itertools json "
    "math operator re string struct time"
)
CONTROL_FD = 3
MAX_FDS = 8
PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4
SIGINT, SIGKILL = 2, 9
LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF, LANDLOCK_READ = 445, 446, 12
PY_FILE_INPUT = 257
PYPY = sys.implementation.name == "pypy"

# Each interpreter calls C in its own way, and runs a file as its own main does, so
# that a source is decoded and parsed the same way.
if PYPY:
    import _ast

    import _cffi_backend as ffi  # type: ignore[import-untyped]
    from __pypy__ import hidden_applevel  # type: ignore[import-not-found]

    def c_function(name: str, *parameters: Any) -> Any:
        kind = ffi.new_function_type(parameters, ffi.new_primitive_type("int"))
        return ffi.load_library(None).load_function(kind, name)

    long = ffi.new_primitive_type("long")
    text = ffi.new_pointer_type(ffi.new_primitive_type("char"))
    fork, prctl = c_function("fork"), c_function("prctl", long, long, long, long, long)
    syscall = c_function("syscall", long, long, long, text, long)

    def run_file(path: str, names: dict[str, Any]) -> None:
        with open(path, "rb") as file:
            source = file.read()
        flags = getattr(_ast, "PyCF_ACCEPT_NULL_BYTES", 0)
        exec(compile(source, path, "exec", flags, dont_inherit=True), names)

else:
    import ctypes

    libc = ctypes.PyDLL(None)
    fork, prctl, syscall = libc.fork, libc.prctl, libc.syscall
    fopen, fflush = libc.fopen, libc.fflush
    pointer, obj, c_int = ctypes.c_void_p, ctypes.py_object, ctypes.c_int
    run_stream = ctypes.pythonapi.PyRun_FileExFlags
    run_stream.argtypes = [pointer, pointer, c_int, obj, obj, c_int, pointer]
    fopen.restype, run_stream.restype = pointer, obj

    def run_file(path: str, names: dict[str, Any]) -> None:
        name = os.fsencode(path)
        run_stream(fopen(name, b"rbe"), name, PY_FILE_INPUT, names, names, 1, None)


SERVER = sys.modules["__main__"]
SCRATCH = os.getcwd()
STREAMS = [sys.stdout, sys.stderr]


class Sentinel:
    """If the collector does not list this, the run has frozen or hidden objects."""


def check(result: int) -> None:
    if result != 0:
        raise OSError("a system call failed")


def count_own_frames() -> int:
    """Returns how much of CPython's recursion limit is used beneath a script."""
    limit, trial = sys.getrecursionlimit(), 50
    names: dict[str, Any] = {}
    source, end = os.pipe()
    os.write(end, b"def f():\n try: return 1 + f()\n except RecursionError: return 1\nd = f()")
    os.close(end)
    sys.setrecursionlimit(trial)
    # With the lambda, this is as deep as a script's call.
    (lambda: run_file(f"/proc/self/fd/{source}", names))()
    sys.setrecursionlimit(limit)
    os.close(source)
    return trial - 1 - int(names["d"])


def raise_recursion_limit(own: int) -> None:
    """Gives a script the recursion depth that it has with no frames beneath it."""
    get, put = sys.getrecursionlimit, sys.setrecursionlimit
    limit, largest = get(), 2**31 - 1
    put(limit + own)

    def getrecursionlimit() -> int:
        return limit

    def setrecursionlimit(new: int, /) -> None:
        nonlocal limit
        valid = isinstance(new, int) and 0 < new <= largest
        put(min(new + own, largest) if valid else new)
        limit = min(new, get())

    vars(sys).update(
        getrecursionlimit=getrecursionlimit, setrecursionlimit=setrecursionlimit
    )


def serve() -> list[str]:
    """Returns only in a child that is ready to run, with its script and arguments."""
    check(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0))
    for name in PRELOADED.split():
        __import__(name)
    loaded = {name.partition(".")[0] for name in set(sys.modules) - STARTUP_MODULES}
    loaded |= {"sitecustomize", "usercustomize"}
    for folder in list(sys.path_importer_cache):
        if folder.startswith(SCRATCH):
            del sys.path_importer_cache[folder]
    os.chdir("/")
    control = _socket.socket(fileno=CONTROL_FD)
    gc.collect()
    if not PYPY:
        gc.freeze()  # The collector would otherwise copy every page into each child.
    control.send(b"ready")
    while True:
        request, rights, _, _ = control.recvmsg(1 << 16, _socket.CMSG_SPACE(4 * MAX_FDS))
        if not request:
            os._exit(0)
        fds = memoryview(rights[0][2]).cast("i").tolist()
        # With one thread, the hooks of os.fork have nothing to mend but the seed.
        pid = fork()
        if pid < 0:
            os._exit(1)
        if pid == 0:
            try:
                return become_run(control, request, fds, loaded)
            except BaseException:
                os._exit(1)  # The slot starts the run cold instead.
        for fd in fds:
            os.close(fd)
        _, status, used = os.wait4(pid, 0)
        cpu = (used.ru_utime + used.ru_stime) * 1e6
        control.send(b"ended %d %d %d" % (status, cpu, used.ru_maxrss))


def become_run(
    control: _socket.socket, request: bytes, fds: list[int], loaded: set[str]
) -> list[str]:
    """Takes on a run's restrictions and descriptors. It raises in order to decline."""
    header, *arguments = os.fsdecode(request).split("\0")
    streams, cgroups, *limits = map(int, header.split())
    random.seed()
    os.chdir(SCRATCH)
    script = os.readlink(f"/proc/self/fd/{os.open(arguments[0], os.O_RDONLY)}")
    folder = script.rpartition("/")[0]
    for name in os.listdir(folder) + (os.listdir() if folder != SCRATCH else []):
        if name.partition(".")[0] in loaded:
            raise ImportError("it would shadow a module that is loaded already")
    if SCRIPT_ON_PATH:
        sys.path.insert(0, folder)

    for cgroup in fds[streams : streams + cgroups]:
        os.write(cgroup, b"0")
    os.setsid()
    check(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0))
    check(prctl(PR_SET_DUMPABLE, 1, 0, 0, 0))
    for i in range(0, len(limits), 2):
        resource.setrlimit(limits[i], (limits[i + 1], limits[i + 1]))
    for ruleset in fds[streams + cgroups :]:
        own = os.open("/proc/self", os.O_RDONLY)
        rule = LANDLOCK_READ.to_bytes(8, sys.byteorder) + own.to_bytes(4, sys.byteorder)
        check(syscall(LANDLOCK_ADD_RULE, ruleset, 1, rule, 0))
        check(syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0, b"", 0))
    os.close(os.open(script, os.O_RDONLY))

    # Without a cgroup, the files that it has inherited would count as its memory.
    sizes = b"0 0 0" if cgroups else os.read(os.open("/proc/self/statm", os.O_RDONLY), 128)
    control.send(b"started %d %s" % (os.getpid(), sizes.split()[2]))
    control.close()
    for number in range(streams):
        os.dup2(fds[number], number)
    os.closerange(streams, CONTROL_FD + 4 * MAX_FDS)
    return arguments


def execute(arguments: list[str]) -> None:
    """Runs the script as __main__."""
    path = arguments[0]
    if sys.version_info >= (3, 9) and not path.startswith("/"):
        path = f"{SCRATCH}/{path}"
    if hasattr(sys, "orig_argv"):
        vars(sys)["orig_argv"][-2:] = arguments
    sys.argv[:] = arguments
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    names = vars(main)
    for name in STARTUP_GLOBALS:
        if name == "__builtins__":
            names[name] = builtins
        elif name == "__annotations__" and sys.version_info < (3, 14):
            names[name] = {}
    names["__file__"] = path
    if sys.version_info < (3, 15):
        names["__cached__"] = None
    names["__loader__"] = SourceFileLoader("__main__", path)
    run_file(path, names)


def exit_code(arguments: list[str]) -> int:
    """Runs the script, and returns its exit code, or minus a signal."""
    try:
        execute(arguments)
    except BaseException as raised:
        error = raised
    else:
        return 0
    flush_streams()
    return report(error)


def report(error: BaseException) -> int:
    """Does what the interpreter does with an exception that nothing caught."""
    if isinstance(error, SystemExit):
        if error.code is None:
            return 0
        if isinstance(error.code, int):
            return error.code & 0xFF if -(2**63) <= error.code < 2**63 else 0xFF
        sys.stderr.write(f"{error.code!s}\n")
        return 1
    trace = drop_own_frames(error)
    vars(sys).update(last_type=type(error), last_value=error, last_traceback=trace)
    try:
        sys.excepthook(type(error), error, trace)
    except SystemExit as stop:
        return report(stop)
    except BaseException as second:
        sys.stderr.write("Error in sys.excepthook:\n")
        sys.__excepthook__(type(second), second, drop_own_frames(second))
        sys.stderr.write("\nOriginal exception was:\n")
        sys.__excepthook__(type(error), error, trace)
    return -SIGINT if type(error) is KeyboardInterrupt else 1


def drop_own_frames(error: BaseException) -> types.TracebackType | None:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is vars(SERVER):
        trace = trace.tb_next
    error.__traceback__ = trace
    return trace


def flush_streams() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr, *STREAMS):
            if not stream.closed:
                stream.flush()
    except Exception:
        return False
    return True


def finaliser_matters(value: Any) -> bool:
    """Says whether finalising an object might have a visible effect."""
    kind = type(value)
    if kind is types.GeneratorType:
        return value.gi_frame is not None and value.gi_code.co_name != "<genexpr>"
    if kind is io.TextIOWrapper:
        return type(value.buffer) is not io.BufferedReader
    return kind not in (io.FileIO, io.BufferedReader, io.BytesIO, io.StringIO)


def needs_teardown() -> bool:
    values = gc.get_objects()
    kinds = set(map(type, values))
    if Sentinel not in kinds or _thread._count() > 0:
        return True
    finalised = {kind for kind in kinds if hasattr(kind, "__del__")}
    return bool(finalised) and any(
        finaliser_matters(value) for value in values if type(value) in finalised
    )


def exit_run(code: int) -> None:
    """Exits. Tearing down every module costs more than a small run does, so it is
    skipped unless the script could notice."""
    try:
        if _thread._count() > 0:
            vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        quick = flush_streams() and not needs_teardown()
    except Exception:
        quick = False
    if code < 0:
        libc.signal(-code, None)
        os.kill(os.getpid(), -code)
    if quick:
        fflush(None)
        os._exit(code)
    STREAMS.clear()  # They flush for the last time as they go.
    raise SystemExit(code)


if PYPY:
    raise_recursion_limit(2)  # It limits the stack's bytes, and two units hold three frames.
    for function in (types.FunctionType(sys._getframe().f_code, {}), execute, run_file):
        hidden_applevel(function)  # Tracebacks leave it out.
    # PyPy is quick to exit, so all that follows the script is left to it.
    execute(serve())
elif sys.implementation.name == "cpython":
    raise_recursion_limit(count_own_frames())
    ARGUMENTS = serve()
    SENTINEL = Sentinel()
    exit_run(exit_code(ARGUMENTS))
