"""Calls a contestant's functions or class. Arguments: its file, then the signature."""

from __future__ import annotations

import builtins
import gc
import marshal
import os
import sys

TYPE_CHECKING = False  # Importing typing would cost more than all the rest.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import CodeType
    from typing import Any

    import gavel_objects as objects

# What solutions written for LeetCode use without an import: each module, then names in it.
IMPLICIT = """
array
bisect bisect_left bisect_right insort insort_left insort_right
collections ChainMap Counter OrderedDict defaultdict deque namedtuple
copy deepcopy
datetime date timedelta
functools cache cached_property cmp_to_key lru_cache partial reduce total_ordering
heapq heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest
itertools accumulate batched chain combinations combinations_with_replacement compress count cycle dropwhile
itertools filterfalse groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest
json dumps loads
math acos asin atan atan2 ceil comb cos degrees dist exp fabs factorial floor fsum gcd hypot inf isclose isinf isqrt
math lcm log log10 log2 nan perm pi prod radians sin sqrt tan trunc
operator add and_ attrgetter eq floordiv ge gt itemgetter le lt mod mul ne neg not_ or_ sub truediv xor
random choice choices randint randrange sample shuffle uniform
re findall finditer fullmatch
sortedcontainers SortedDict SortedKeyList SortedList SortedSet
statistics mean median mode
string ascii_letters ascii_lowercase ascii_uppercase digits hexdigits punctuation
sys maxsize setrecursionlimit
typing Any Callable DefaultDict Deque Dict Generator Iterable Iterator List Optional Sequence Set Tuple Union
"""
OBJECTS = ("record", "linked", "bintree")
# A solution may recurse down a list or a tree without asking.
NODE_DEPTH = 200_000
# Below this a freeze costs more than it saves, since the fork server then tears the run down in full.
MANY_WORDS = 50_000


class Shape:
    """A type, read from the words of the signature."""

    def __init__(self, words: Iterator[str], hashable: bool = False) -> None:
        self.kind = kind = next(words)
        self.hashable = hashable
        self.name = next(words) if kind == "record" else ""
        self.fields: list[list[str]] = []
        self.parts: list[Shape] = []
        counts = {"list": 1, "set": 1, "linked": 1, "bintree": 1, "option": 1, "map": 2}
        for _ in range(int(next(words)) if kind in ("tuple", "record") else counts.get(kind, 0)):
            if self.name:
                self.fields.append(next(words).split(","))
            self.parts.append(Shape(words, hashable or kind == "set"))
        self.word = kind in ("int", "long")
        # Marshal writes a plain value as the judge reads it.
        self.plain: bool = kind not in ("set", "map", *OBJECTS) and all(part.plain for part in self.parts)

    def walk(self) -> Iterator[Shape]:
        for part in self.parts:
            yield from part.walk()
        yield self


class Function:
    """A function, a constructor or a method of the signature."""

    def __init__(self, words: Iterator[str]) -> None:
        self.names = next(words).split(",")
        self.in_place = int(next(words))
        self.params = [Shape(words) for _ in range(int(next(words)))]
        self.result = Shape(words)


class Reader:
    """Decodes the calls."""

    def __init__(self, data: bytes, scope: dict[str, Any]) -> None:
        self.data, self.scope = data, scope
        self.ints = memoryview(data).cast("q")
        self.at = 0

    def word(self) -> int:
        self.at += 1
        return self.ints[self.at - 1]

    def read(self, shape: Shape) -> Any:
        kind, parts = shape.kind, shape.parts
        if kind in ("tuple", "record"):
            fields = [self.read(part) for part in parts]
            return objects.class_of(shape.name, self.scope)(*fields) if shape.name else tuple(fields)
        if kind == "float":
            return self.many(shape, 1)[0]
        word = self.word()
        if kind in ("string", "bigint"):
            start = self.at * 8
            self.at += (word + 7) // 8
            text = self.data[start : start + word].decode()
            return text if kind == "string" else parse_integer(text)
        if not parts:
            return chr(word) if kind == "char" else word != 0 if kind == "bool" else word
        if kind == "option":
            return self.read(parts[0]) if word else None
        if kind == "map":
            return {self.read(parts[0]): self.read(parts[1]) for _ in range(word)}
        items = self.many(parts[0], word)
        if kind == "linked":
            return objects.link(items, self.scope)
        if kind == "bintree":
            self.at += 1 + word
            return objects.grow(items, self.ints[self.at - word : self.at], self.scope)
        if kind == "set":
            return frozenset(items) if shape.hashable else set(items)
        return tuple(items) if shape.hashable else items

    def many(self, shape: Shape, count: int) -> list[Any]:
        """Reads numbers, and rows of integers such as a graph's edges, without a call for each."""
        ints, start = self.ints, self.at
        if shape.word or shape.kind == "float":
            self.at += count
            return (ints if shape.word else memoryview(self.data).cast("d"))[start : self.at].tolist()
        if not count or shape.kind not in ("list", "tuple") or not all(part.word for part in shape.parts):
            return [self.read(shape) for _ in range(count)]
        skip = shape.kind == "list"
        width = ints[start] + 1 if skip else len(shape.parts)
        table = ints[start : start + count * width]
        if not skip or (1 < width < count and table[::width].tolist() == [width - 1] * count):
            self.at += count * width
            rows = zip(*(table[column::width] for column in range(skip, width)))
            return list(map(list, rows) if skip and not shape.hashable else rows)
        ragged = []
        for _ in range(count):
            end = start + 1 + ints[start]
            ragged.append(ints[start + 1 : end].tolist())
            start = end
        self.at = start
        return list(map(tuple, ragged)) if shape.hashable else ragged


def parse_integer(digits: str) -> int:
    """Python refuses to read more than a few thousand digits at once."""
    if len(digits) < 4000:
        return int(digits)
    from decimal import Decimal

    return int(Decimal(digits))


def item(tag: str, text: str = "") -> frozenset[str]:
    """Stands for an item that marshal has no type for."""
    return frozenset([f"\0{tag}{text}"])


def other(value: object) -> frozenset[str]:
    name = type(value).__name__
    return item("x", ("an " if name[0] in "aeiouAEIOU" else "a ") + name)


def convert(value: Any, shape: Shape, exact: bool) -> object:
    """Turns a value into lists. With exact it also rebuilds it from the very types that marshal accepts."""
    kind, parts = shape.kind, shape.parts
    if value is None or (shape.plain and not exact):
        return value

    def each(values: Iterable[object]) -> list[object]:
        return list(values) if parts[0].plain and not exact else [convert(v, parts[0], exact) for v in values]

    if type(value).__module__ == "numpy":
        value = value.tolist()
    if kind == "option":
        return convert(value, parts[0], exact)
    if kind in ("linked", "bintree"):
        values, stop = objects.unlink(value) if kind == "linked" else objects.preorder(value)
        return each(values) if stop is None else item("c") if stop is objects.CYCLE else other(stop)
    if kind == "map" and hasattr(value, "items"):
        return [(convert(k, parts[0], exact), convert(v, parts[1], exact)) for k, v in value.items()]
    if kind == "record" and type(value) not in (list, tuple):
        value = objects.fields_of(value, shape.fields)
        if isinstance(value, str):
            return item("x", value)
    if isinstance(value, (list, tuple)) and kind in ("tuple", "record"):
        return [convert(v, part, exact) for v, part in zip(value, parts)] + [None] * (len(value) - len(parts))
    if isinstance(value, (list, tuple, set, frozenset) if kind == "set" else (list, tuple)) and kind in ("list", "set"):
        return each(value)
    if isinstance(value, str):
        return "".join(value)
    return next((number(value) for number in (bool, int, float) if isinstance(value, number)), other(value))


def encode(value: object, shape: Shape) -> bytes:
    """Python's own format is many times faster than any loop in Python."""
    try:
        if "numpy" not in sys.modules:  # Marshal would take its values for bytes.
            return marshal.dumps(value if shape.plain else convert(value, shape, False), 2)  # type: ignore[arg-type]
    except ValueError:
        pass
    return marshal.dumps(convert(value, shape, True), 2)  # type: ignore[arg-type]


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, type(code)))
    return set(code.co_names).union(*inner)


def implicit_imports(code: CodeType, source: bytes) -> dict[str, object]:
    """Imports only what the code names, other than as an attribute or a function of its own."""
    defined = {constant.co_name for constant in code.co_consts if isinstance(constant, type(code))}
    used, scope = names_in(code) - defined, {}
    for module, *names in map(str.split, IMPLICIT.strip().splitlines()):
        for name in used.intersection([module, *names]):
            if source.count(name.encode()) > source.count(b"." + name.encode()):
                try:
                    scope[name] = __import__(module) if name == module else getattr(__import__(module), name)
                except (ImportError, AttributeError):
                    continue
    return scope


def load(path: str, shapes: list[Shape]) -> dict[str, Any]:
    """Runs the file as a module, so that its main block stays out of it."""
    name = os.path.basename(path).rpartition(".")[0]
    module = type(sys)("solution" if name in sys.modules else name)
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    sys.argv = [path]
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, module.__file__, "exec", dont_inherit=True)
    sys.path[0] = os.path.dirname(module.__file__)
    vars(builtins).update(implicit_imports(code, source))
    if shapes:
        globals()["objects"] = __import__("gavel_objects")
        vars(builtins).update(objects.classes({s.name: s.fields for s in shapes if s.name}, code))
        if not all(shape.name for shape in shapes):
            sys.setrecursionlimit(NODE_DEPTH)
    exec(code, vars(module))
    return vars(module)


def method_of(owner: object, names: list[str]) -> Callable[..., object] | None:
    return next((getattr(owner, name) for name in names if callable(getattr(owner, name, None))), None)


def find(scope: dict[str, Any], names: list[str]) -> Callable[..., object] | None:
    if method_of(scope.get("Solution"), names):
        return method_of(scope["Solution"](), names)
    return next((scope[name] for name in names if callable(scope.get(name))), None)


def call_all(reader: Reader, functions: list[Function], callables: list[Any], out: list[bytes]) -> Exception | None:
    """Makes the calls, and returns the first error that one raised."""
    first, ints, write = None, reader.ints, out.append
    counts = [len(f.params) if all(p.word for p in f.params) else -1 for f in functions]
    while (index := ints[(at := reader.at)]) >= 0:
        function, count = functions[index], counts[index]
        if callables[index] is None:
            write(marshal.dumps(item("m"), 2))
            break
        if count >= 0:
            reader.at = at + 1 + count
            args = ints[at + 1 : reader.at].tolist()
        else:
            args = read_arguments(reader, function, at == 0)
            ints = reader.ints
        try:
            result = callables[index](*args)
        except (MemoryError, RecursionError):
            raise
        except Exception as error:
            if isinstance(error, TypeError) and error.__traceback__ and error.__traceback__.tb_next is None:
                raise  # The function has other parameters, and never ran.
            names = " ".join(kind.__name__ for kind in type(error).__mro__[:-2])
            write(marshal.dumps(item("e", f"{names}\n{str(error)[:200]}"), 2))
            first = error if first is None else first
            if at == 0:
                break
            continue
        if function.in_place >= 0:
            result = args[function.in_place]
        write(b"N" if function.result.kind == "void" else encode(result, function.result))
        if at == 0:
            callables[1:] = [method_of(result, f.names) for f in functions[1:]] if ints[reader.at] >= 0 else []
    return first


def read_arguments(reader: Reader, function: Function, first: bool) -> list[Any]:
    """Keeps the collector from walking large arguments again and again."""
    paused = first and len(reader.ints) > MANY_WORDS and gc.isenabled()
    if paused:
        gc.disable()
    reader.at += 1
    args = [reader.read(shape) for shape in function.params]
    if reader.ints[reader.at] < 0:  # The input's memory is the function's to use.
        reader.data = b""
        reader.ints, reader.at = memoryview(b"\xff" * 8).cast("q"), 0
    if paused:
        kept: list[object] = [args]  # A frozen cycle is never freed, which saves time at the end.
        kept.append(kept)
        getattr(gc, "freeze", gc.enable)()  # PyPy has no freeze.
        gc.enable()
    return args


def main() -> None:
    path, style, count, *rest = sys.argv[1:]
    words = iter(rest)
    functions = [Function(words) for _ in range(int(count))]
    data = sys.stdin.buffer.read()
    shapes = [s for f in functions for shape in (*f.params, f.result) for s in shape.walk() if s.kind in OBJECTS]
    scope = load(path, shapes)
    sought = functions[:1] if style == "class" else functions
    callables = [find(scope, f.names) for f in sought]
    if not any(callables):
        names = " or ".join(name for f in sought for name in f.names)
        what = f"no function named {names} was found, at the top level or in a class Solution"
        sys.exit("cannot call the function: " + (f"no class named {sought[0].names[0]} was found" if style == "class" else what))
    if not data:
        return
    reader, out = Reader(data, scope), [b"M"]
    del data
    try:
        error = call_all(reader, functions, callables, out)
    finally:
        with open(3, "wb") as results:
            results.writelines(out)
    if error is not None:
        raise error
