"""Calls a contestant's function. Arguments: its file, then the signature."""

from __future__ import annotations

import gc
import marshal
import os
import sys

TYPE_CHECKING = False  # Importing typing would cost more than all the rest.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Reader:
    """Decodes the arguments."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.ints = memoryview(data).cast("q")
        self.floats = memoryview(data).cast("d")
        self.at = 1

    def read(self, kind: str) -> object:
        word = self.ints[self.at]
        self.at += 1
        start = self.at
        if kind == "s":
            self.at += (word + 7) // 8
            return self.data[start * 8 : start * 8 + word].decode()
        if kind in ("[i", "[l", "[f"):
            self.at += word
            return (self.floats if kind == "[f" else self.ints)[start : self.at].tolist()
        if kind in ("[[i", "[[l"):
            return self.rows(word)
        if kind[0] == "[":
            return [self.read(kind[1:]) for _ in range(word)]
        if kind == "f":
            return self.floats[start - 1]
        return word != 0 if kind == "b" else word

    def rows(self, count: int) -> list[list[int]]:
        """Reads lists of integers, such as a graph's edges, without a call for each."""
        ints, end, rows = self.ints, self.at, []
        width = ints[end] + 1 if count else 0
        table = ints[end : end + count * width]
        if 1 < width < count and table[::width].tolist() == [width - 1] * count:
            self.at += count * width
            return list(map(list, zip(*(table[column::width] for column in range(1, width)))))
        for _ in range(count):
            start = end + 1
            end = start + ints[end]
            rows.append(ints[start:end].tolist())
        self.at = end
        return rows


def plain(value: Any, depth: int) -> object:
    """Rebuilds a value from the exact types that marshal accepts. A frozenset describes any other."""
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return [plain(element, depth - 1) for element in value] if depth > 0 else []
    if isinstance(value, str):
        return "".join(value)
    for kind in (bool, int, float):
        if isinstance(value, kind):
            return kind(value)
    return None if value is None else frozenset([f"a {type(value).__name__}"])


def encode(value: object, depth: int) -> bytes:
    """Python's own format is many times faster than any loop in Python."""
    try:
        if "numpy" not in sys.modules:  # Marshal would take its values for bytes.
            return marshal.dumps(value, 2)  # type: ignore[arg-type]
    except ValueError:
        pass
    return marshal.dumps(plain(value, depth), 2)  # type: ignore[arg-type]


def load(path: str) -> dict[str, Any]:
    """Runs the file as a module, so that its main block stays out of it."""
    name = os.path.basename(path).rpartition(".")[0]
    module = type(sys)("solution" if name in sys.modules else name)
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    sys.path[0] = os.path.dirname(module.__file__)
    sys.argv = [path]
    with open(path, "rb") as source:
        code = compile(source.read(), module.__file__, "exec", dont_inherit=True)
    exec(code, vars(module))
    return vars(module)


def find(scope: dict[str, Any], names: list[str]) -> Callable[..., object]:
    function: Callable[..., object]
    for name in names:
        if hasattr(scope.get("Solution"), name):
            function = getattr(scope["Solution"](), name)
            return function
    for name in names:
        if callable(scope.get(name)):
            function = scope[name]
            return function
    where = "at the top level or in a class Solution"
    sys.exit(f"cannot call the function: no function named {' or '.join(names)} was found, {where}")


def main() -> None:
    path, names, depth, *kinds = sys.argv[1:]
    data = sys.stdin.buffer.read()
    function = find(load(path), names.split(","))
    if not data:
        return
    collecting = gc.isenabled()
    gc.disable()
    reader = Reader(data)
    args = [reader.read(kind) for kind in kinds]
    del reader, data
    if collecting:
        gc.enable()
    out = encode(function(*args), int(depth))
    with open(3, "wb") as result:
        result.write(b"M")
        result.write(out)


if __name__ == "__main__":
    main()
