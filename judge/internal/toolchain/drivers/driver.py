"""Calls a contestant's function. Arguments: its file, then the signature."""

from __future__ import annotations

import gc
import os
import sys
from array import array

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
        for _ in range(count):
            start = end + 1
            end = start + ints[end]
            rows.append(ints[start:end].tolist())
        self.at = end
        return rows


def item(tag: bytes, word: int) -> bytes:
    return tag + word.to_bytes(8, "little", signed=True)


def write(out: bytearray, value: object, depth: int) -> None:
    if isinstance(value, bool):
        out += item(b"b", value)
    elif isinstance(value, int) and -(2**63) <= value < 2**63:
        out += item(b"i", value)
    elif isinstance(value, float):
        out += b"f" + array("d", [value]).tobytes()
    elif isinstance(value, str):
        text = value.encode(errors="surrogatepass")
        out += item(b"s", len(text)) + text
    elif isinstance(value, (list, tuple)) and depth > 0:
        if set(map(type, value)) == {int}:
            try:
                out += item(b"I", len(value)) + array("q", value).tobytes()
                return
            except OverflowError:
                pass
        out += item(b"l", len(value))
        for element in value:
            write(out, element, depth - 1)
    elif type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        write(out, value.tolist(), depth)
    else:
        name = "an integer beyond 64 bits" if isinstance(value, int) else f"a {type(value).__name__}"
        text = b"None" if value is None else name.encode()
        out += item(b"x", len(text)) + text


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
    out = bytearray()
    write(out, function(*args), int(depth))
    with open(3, "wb") as result:
        result.write(out)


if __name__ == "__main__":
    main()
