#!/usr/bin/env python3
"""An ICPC input validator, written by gavel export from the problem's declarations.

It reads an input on stdin, and exits with 42 if that is valid. It takes one space between
words and none elsewhere, no spare line, and no spare sign or zero in an integer.

    --group=NAME   also hold the input to that group's limits
    --binary       the input is not text, and nothing is declared of it
"""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain, takewhile
from typing import Any

SETTINGS = "{}"

VALID, INVALID = 42, 43
INTEGER = re.compile(r"0|-?[1-9][0-9]*")
DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
BITS = {"int": 32, "long": 64}
WORDS = {"int", "long", "bigint", "float", "bool", "char", "string", "option"}
MAX_POWER_BITS = 4096

# A declaration is a parameter or a place inside one. A scope has the values that bounds may name.
Declaration = dict[str, Any]
Scope = dict[str, Any]


class Invalid(Exception):
    """What is wrong with the input."""


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def brief(value: object) -> str:
    return f"{value!r:.60}"


def power(x: int, y: int) -> int:
    if y < 0:
        return 0
    if abs(x) > 1 and y > MAX_POWER_BITS // (x.bit_length() - 1):
        return (-1 if x < 0 and y % 2 else 1) << MAX_POWER_BITS
    return int(x**y)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda x, y: x // y if y else 0,
    "%": lambda x, y: x % y if y else 0,
    "^": power,
    "min": min,
    "max": max,
}


def evaluate(bound: Any, scope: Scope) -> Any:
    """A name stands for an integer, or for the length of a string or list."""
    if isinstance(bound, list):
        return reduce(OPERATORS[bound[0]], (evaluate(operand, scope) for operand in bound[1:]))
    if isinstance(bound, str):
        return scope[bound] if isinstance(scope[bound], int) else len(scope[bound])
    return bound


def evaluate_long(bound: Any, scope: Scope) -> Any:
    """Arithmetic that goes past the range of a long stops at its end."""
    return min(max(evaluate(bound, scope), -(2**63)), 2**63 - 1) if isinstance(bound, list) else evaluate(bound, scope)


# Reading holds the text to the types.


def split(line: str) -> list[str]:
    words = line.split(" ") if line else []
    require("" not in words and "\t" not in line, "words must have one space between them, and none around them")
    return words


def read_word(declared: Declaration, word: str) -> Any:
    kind = declared["kind"]
    if kind == "option":
        return None if word == "null" else read_word(declared["of"], word)
    if kind in ("int", "long", "bigint") and INTEGER.fullmatch(word):
        if kind == "bigint" or -(1 << BITS[kind] - 1) <= int(word) < 1 << BITS[kind] - 1:
            return int(word)
    if kind == "float" and DECIMAL.fullmatch(word) and math.isfinite(float(word)):
        if INTEGER.fullmatch(word) or word == "-0" or not word.lstrip("+-").isdigit():
            return float(word)
    if kind == "bool" and word in ("true", "false"):
        return word == "true"
    if kind == "string" or kind == "char" and len(word) == 1:
        return word
    raise Invalid(f"{brief(word)} is no {kind}")


def order(value: Any) -> Any:
    """The key that sorts values of one type, with null first."""
    return (0,) if value is None else (1, tuple(map(order, value)) if isinstance(value, tuple) else value)


def gather(declared: Declaration, items: list[Any]) -> tuple[Any, ...]:
    if declared["kind"] in ("set", "map"):
        check_distinct(items if declared["kind"] == "set" else [key for key, _ in items])
        items.sort(key=order)
    return tuple(items)


def read_words(declared: Declaration, words: list[str]) -> tuple[Any, ...]:
    if declared["kind"] == "tuple":
        if len(words) != len(declared["places"]):
            raise Invalid(f"expected {len(declared['places'])} words, found {len(words)}")
        return tuple(map(read_word, declared["places"], words))
    item = {"kind": "option", "of": declared["of"]} if declared["kind"] == "bintree" else declared["of"]
    return gather(declared, [read_word(item, word) for word in words])


class Reader:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")[:-1]
        self.taken = 0

    def take(self) -> str:
        self.taken += 1
        require(self.taken <= len(self.lines), "the input ends too early")
        return self.lines[self.taken - 1]

    def read(self, layout: list[Declaration]) -> Scope:
        scope: Scope = {}
        for at, line in enumerate(layout, 1):
            params, form = line["params"], line["form"]
            if form == "text":
                scope[params[0]["name"]] = read_word(params[0], self.take())
            elif form == "words":
                self.read_shared(params, scope)
            else:
                rows = range(self.count_rows(params[0], scope, len(layout) - at, layout[-1]))
                scope.update({"rows": self.read_rows, "columns": self.read_columns}[form](params, rows))
        return scope

    def read_shared(self, params: list[Declaration], scope: Scope) -> None:
        words = split(self.take())
        for at, declared in enumerate(params, 1):
            later = len(params) - at
            if declared["kind"] in WORDS:
                require(bool(words), f"the line ends before {declared['name']}")
                scope[declared["name"]] = read_word(declared, words.pop(0))
                continue
            size = max(0, evaluate(declared["count"], scope) if later and "count" in declared else len(words) - later)
            scope[declared["name"]], words = read_words(declared, words[:size]), words[size:]
        require(not words, f"the line must end after {params[-1]['name']}")

    def count_rows(self, declared: Declaration, scope: Scope, later: int, last: Declaration) -> int:
        """Rows that nothing counts take all the lines that later parameters leave."""
        if "count" in declared:
            return int(max(0, evaluate(declared["count"], scope)))
        count = max(0, len(self.lines) - self.taken - later)
        require(count == 0 or self.lines[-1] != "" or last.get("may_be_blank", False), "the input ends with a blank line")
        return count

    def read_rows(self, params: list[Declaration], rows: range) -> Scope:
        (declared,) = params
        items = [self.take() if declared["kind"] == "grid" else read_words(declared["of"], split(self.take())) for _ in rows]
        return {declared["name"]: gather(declared, items)}

    def read_columns(self, params: list[Declaration], rows: range) -> Scope:
        row = {"kind": "tuple", "places": [declared["of"] for declared in params]}
        is_text = len(params) == 1 and params[0]["of"]["kind"] in ("string", "char")
        items = [read_words(row, [self.take()] if is_text else split(self.take())) for _ in rows]
        return {declared["name"]: tuple(item[i] for item in items) for i, declared in enumerate(params)}


# Checking holds the values to the constraints. It takes all the values of a place at once.


def check_span(declared: Declaration, key: str, numbers: Sequence[Any], scope: Scope) -> None:
    if key not in declared or not numbers:
        return
    low, high = ((evaluate if declared["kind"] == "bigint" else evaluate_long)(bound, scope) for bound in declared[key])
    if declared["kind"] == "float":
        low, high = float(low), float(high)
    for number in min(numbers), max(numbers):
        if not low <= number <= high:
            raise Invalid(f"{key}: {brief(number)} is not from {brief(low)} to {brief(high)}")


def check_distinct(items: Sequence[Any]) -> None:
    if len(set(items)) < len(items):
        raise Invalid(f"{brief(Counter(items).most_common(1)[0][0])} is repeated")


def check_alphabet(declared: Declaration, texts: Sequence[str]) -> None:
    others = set("".join(texts)) - set(declared["alphabet"] + declared.get("once", "")) if "alphabet" in declared else None
    if others:
        raise Invalid(f"{min(others)!r} is not in the alphabet")


def check_grid(declared: Declaration, rows: Sequence[str], scope: Scope) -> None:
    widths = [len(row) for row in rows]
    require(len(set(widths)) <= 1, "the rows differ in width")
    check_span(declared, "cols", widths, scope)
    check_alphabet(declared, rows)
    for letter in declared.get("once", ""):
        require(sum(row.count(letter) for row in rows) == 1, f"there must be exactly one {letter!r}")


def left_to_right(slots: Sequence[Any]) -> tuple[Any, ...]:
    """Returns the values of a binary tree that is written in level order."""
    left: dict[int, int] = {}
    for at, value in enumerate(slots):
        if value is not None:
            require(at <= 2 * len(left), "a node has no parent")
            left[at] = 2 * len(left) + 1
    values: list[Any] = []
    above: list[int] = []
    at = 0
    while above or at in left:
        if at in left:
            above.append(at)
            at = left[at]
        else:
            values.append(slots[above[-1]])
            at = left[above.pop()] + 1
    return tuple(values)


def count_joins(edges: list[tuple[int, int]]) -> int:
    """Returns the number of edges in a spanning forest."""
    parent: dict[int, int] = {}

    def root(node: int) -> int:
        while node in parent:
            parent[node] = parent.get(parent[node], parent[node])
            node = parent[node]
        return node

    for u, v in edges:
        u, v = root(u), root(v)
        if u != v:
            parent[u] = v
    return len(parent)


def has_cycle(edges: list[tuple[int, int]]) -> bool:
    waiting = Counter(v for _, v in edges)
    out: dict[int, list[int]] = {}
    for u, v in edges:
        out.setdefault(u, []).append(v)
    free = [u for u in out if not waiting[u]]
    for u in free:
        for v in out.get(u, []):
            waiting[v] -= 1
            if not waiting[v]:
                free.append(v)
    return any(waiting.values())


def check_graph(edges: list[tuple[int, int]], nodes: int, first: int, shape: str, directed: bool, loops: bool, parallel: bool) -> None:
    connected = {"any": False, "dag": False, "connected": True, "tree": True}[shape]
    require(nodes >= int(connected), f"{nodes} nodes are too few")
    require(all(first <= node < first + nodes for node in chain.from_iterable(edges)), "an edge ends at no node")
    require(loops or all(u != v for u, v in edges), "an edge is a loop")
    if not parallel:
        check_distinct(edges if directed else [(min(edge), max(edge)) for edge in edges])
    require(not connected or count_joins(edges) == nodes - 1, "the graph is not connected")
    require(not (shape == "tree" and len(edges) >= nodes or shape == "dag" and has_cycle(edges)), "the graph has a cycle")
    require(not (shape == "tree" and directed) or len({v for _, v in edges}) == len(edges), "two edges lead to one node")


def check_list(declared: Declaration, items: Sequence[Any], scope: Scope) -> None:
    if declared.get("distinct"):
        check_distinct(items)
    if declared.get("sorted"):
        require(list(items) == sorted(items, key=order), "it is not sorted")
    if "permutation_from" in declared:
        first = evaluate_long(declared["permutation_from"], scope)
        require(set(items) == set(range(first, first + len(items))), f"it is no permutation of {first} to {first + len(items) - 1}")
    if "graph" in declared:
        graph = declared["graph"]
        check_graph([edge[:2] for edge in items], **{**graph, "nodes": evaluate_long(graph["nodes"], scope)})


def check_tuples(places: list[Declaration], rows: Sequence[Any], scope: Scope) -> None:
    for i, place in enumerate(places):
        if not place.get("dependent"):
            check(place, [row[i] for row in rows], scope)
            continue
        for row in rows:
            check(place, [row[i]], {**scope, **{earlier.get("name", ""): value for earlier, value in zip(places[:i], row)}})


def holds_any(value: Any, characters: set[str]) -> bool:
    if isinstance(value, tuple):
        return any(holds_any(item, characters) for item in value)
    return isinstance(value, str) and not characters.isdisjoint(value)


def check(declared: Declaration, values: Sequence[Any], scope: Scope) -> None:
    kind = declared["kind"]
    for characters in declared.get("some", []):
        require(holds_any(tuple(values), set(characters)), f"it has none of {brief(characters)}")
    if kind == "bintree":
        values = [left_to_right(slots) for slots in values]
    check_span(declared, "range", values, scope)
    if "len" in declared:
        check_span(declared, "len", [len(value) for value in values], scope)
    if kind in ("string", "char"):
        check_alphabet(declared, values)
        for text in values if "pattern" in declared else ():
            require(bool(re.fullmatch(declared["pattern"], text, re.ASCII)), f"{brief(text)} does not match the pattern")
    elif kind == "option":
        check(declared["of"], [value for value in values if value is not None], scope)
    elif kind == "tuple":
        check_tuples(declared["places"], values, scope)
    elif kind == "grid":
        for rows in values:
            check_grid(declared, rows, scope)
    elif kind not in WORDS:
        check(declared["of"], list(chain.from_iterable(values)), scope)
        for items in values:
            check_list(declared, items, scope)


def validate_test(reader: Reader, layout: list[Declaration]) -> Scope:
    try:
        scope = reader.read(layout)
    except Invalid as error:
        raise Invalid(f"line {reader.taken}: {error}") from None
    for declared in chain.from_iterable(line["params"] for line in layout):
        try:
            check(declared, [scope[declared["name"]]], scope)
        except Invalid as error:
            raise Invalid(f"{declared['name']}: {error}") from None
    return scope


def validate(description: Declaration | None, data: bytes) -> None:
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise Invalid(f"it is not UTF-8: {error}") from None
    require(not text.startswith("\ufeff") and "\r\n" not in text, "it has a byte order mark or CRLF")
    require(text == "" or text.endswith("\n"), "the last line has no newline")
    if description is None:
        return
    reader, count = Reader(text), 1
    if "count" in description:
        first_line = {"form": "words", "params": [{"name": "the number of tests", "kind": "int", "range": description["count"]}]}
        (count,) = validate_test(reader, [first_line]).values()
    totals = [0 for _ in description.get("sums", [])]
    for _ in range(count):
        scope = validate_test(reader, description["lines"])
        totals = [total + evaluate_long(of, scope) for total, (of, _) in zip(totals, description.get("sums", []))]
    for total, (of, most) in zip(totals, description.get("sums", [])):
        require(total <= most, f"the sum of {of} over all tests is {total}, but must be at most {most}")
    require(reader.taken == len(reader.lines), f"line {reader.taken + 1}: the input must end here")


def main(settings: dict[str, Any], argv: list[str]) -> int:
    description = settings["input"]
    for arg in takewhile("--".__ne__, argv):
        if arg == "--binary":
            return VALID
        if arg.startswith("--group="):
            description = settings["groups"][arg.partition("=")[2]]
    try:
        validate(description, sys.stdin.buffer.read())
    except Invalid as error:
        print(error, file=sys.stderr)
        return INVALID
    return VALID


if __name__ == "__main__":
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    sys.exit(main(json.loads(SETTINGS), sys.argv[1:]))
