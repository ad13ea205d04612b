"""Lets sys.setrecursionlimit raise the limit on calls through C, as it did until 3.11.

CPython 3.12 and 3.13 stop at a fixed depth of calls that pass through C, such as those
of a function under functools.cache. Each thread counts down to that limit in its state,
and there is no public way to change the count.
"""

from __future__ import annotations

import _thread
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The default is 1000, and a fork server adds its own frames.
USUAL_LIMIT = 1100
get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit


def raise_c_limit() -> None:
    if get_limit() <= USUAL_LIMIT:
        return
    import ctypes
    import resource

    thread_state = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_int))(("PyThreadState_Get", ctypes.pythonapi))()
    # Where py_recursion_limit is, in ints. c_recursion_remaining follows it.
    at, count = 8, 2**30
    if sys.version_info >= (3, 13):
        # It frees a chain of objects by recursion until the count ends, so the count is
        # held to what takes about a sixth of the stack.
        at, count = 12, min(count, resource.getrlimit(resource.RLIMIT_STACK)[0] % 2**63 // 768)
    if thread_state[at] == get_limit():
        thread_state[at + 1] = max(thread_state[at + 1], count)


def setrecursionlimit(limit: int, /) -> None:
    set_limit(limit)
    raise_c_limit()


def with_raised_limit(start: Callable[..., object]) -> Callable[..., object]:
    def start_thread(function: Callable[..., object], /, *args: object, **options: object) -> object:
        def run(*args: object, **keywords: object) -> object:
            raise_c_limit()
            return function(*args, **keywords)

        return start(run, *args, **options)

    return start_thread


vars(sys)["setrecursionlimit"] = setrecursionlimit
for name in ("start_new_thread", "start_joinable_thread"):
    if hasattr(_thread, name):
        setattr(_thread, name, with_raised_limit(getattr(_thread, name)))
        if "threading" in sys.modules:  # A .pth file may have imported it.
            setattr(sys.modules["threading"], "_" + name, getattr(_thread, name))
