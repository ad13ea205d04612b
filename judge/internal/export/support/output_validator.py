#!/usr/bin/env python3
"""An ICPC output validator, written by gavel export.

It compares an output as gavel does, or calls the problem's own programs and translates
what they say. After the three usual arguments come those of the case, each KEY=VALUE with
the value percent-encoded:

    kind                 compare: tokens, lines, exact, unordered, contains, numbers or regex
    ignore_case          ascii or unicode
    absolute, relative   the errors that a number may have
    part                 the part of a puzzle that the case is for
    answer               what stands in for the answer file, which is then only an example
    scale                the partial credit that means full marks
    credit               accept an output that earns partial credit; "unscored" writes no score for it
    worth                write score.txt, with this for full credit
    arg0, arg1, ...      one more argument for that program

With no kind and no checker it compares as the default validator does, since tools also
try it on outputs of their own, without a case's arguments.
"""

from __future__ import annotations

import json
import math
import os
import re
import subprocess
import sys
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest
from typing import Any, NamedTuple
from urllib.parse import unquote

SETTINGS = "{}"

ACCEPTED, REJECTED = 42, 43
SPACES = " \t\n\v\f\r"
TOKEN = re.compile(f"[^{SPACES}]+")
TOKEN_OR_GAP = re.compile(f"[^{SPACES}]+|[{SPACES}]+")
DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
EXPONENT = r"(?:[eE][+-]?[0-9]{1,3}(?![0-9]))?"
SIGNED_NUMBER = re.compile(r"[+-]?(?:[0-9]*\.)?[0-9]+" + EXPONENT)
BARE_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?" + EXPONENT)
MAX_NUMBER = 16384


class JudgeError(Exception):
    """The problem's own program gave no verdict."""


class Result(NamedTuple):
    credit: float
    message: str = ""


class Atom(NamedTuple):
    """A number, a word or a run of one sign. It is glued if no space comes before it."""

    text: str
    glued: bool
    is_number: bool


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read(path: str) -> str:
    with open(path, "rb") as file:
        return decode(file.read())


def write(path: str, text: str, mode: str = "wb") -> str:
    with open(path, mode) as file:
        file.write(encode(text))
    return path


def brief(text: str | None) -> str:
    return "nothing" if text is None else repr(text[:60])


def as_number(token: str) -> float | None:
    if len(token) <= MAX_NUMBER and DECIMAL.fullmatch(token) and math.isfinite(float(token)):
        return float(token)
    return None


def fold_letter(letter: str) -> str:
    return next(folded for folded in (letter.casefold(), letter.lower(), letter) if len(folded) == 1)


def trimmed_lines(text: str) -> list[str]:
    return [line.rstrip(SPACES) for line in text.split("\n")]


def in_word(letter: str) -> bool:
    category = unicodedata.category(letter)
    return category[0] in "LM" or category == "Nd" or letter == "_"


def atoms(text: str) -> Iterator[Atom]:
    for token in TOKEN.findall(text):
        start = 0
        while start < len(token):
            # The signs in 1-8 and in 1.2.3 are no part of the number after them.
            number = (BARE_NUMBER if start > 0 and in_word(token[start - 1]) else SIGNED_NUMBER).match(token, start)
            end = number.end() if number else start + 1
            while not number and end < len(token) and (token[end] == token[start] or in_word(token[start]) and in_word(token[end])):
                end += 1
            yield Atom(token[start:end], start > 0, bool(number))
            start = end


class Comparison:
    """One of gavel's kinds of check. Each method for one returns what is wrong, or nothing."""

    def __init__(self, options: dict[str, str]) -> None:
        self.kind = options["kind"]
        self.ignore_case = options.get("ignore_case")
        self.numeric = "absolute" in options
        self.absolute, self.relative = float(options.get("absolute", 0)), float(options.get("relative", 0))

    def __call__(self, output: str, answer: str) -> str:
        wrong: str = getattr(self, self.kind)(output, answer)
        return wrong

    def fold(self, text: str) -> str:
        if self.ignore_case == "unicode" and not text.isascii():
            return "".join(map(fold_letter, text))
        return decode(encode(text).lower()) if self.ignore_case else text

    def bound(self, want: float) -> float:
        return max(self.absolute, self.relative * abs(want))

    def allows(self, got: float, want: float) -> bool:
        off, bound = abs(got - want), self.bound(want)
        if got == want or math.isinf(bound) or abs(off - bound) > 2**-50 * max(abs(got), abs(want), bound):
            return off <= bound
        # An error in the last digit is often the tolerance exactly, and binary rounding must not decide that.
        g, w, absolute, relative = (Fraction(repr(x)) for x in (got, want, self.absolute, self.relative))
        return abs(g - w) <= max(absolute, relative * abs(w))

    def same_token(self, got: str, want: str) -> bool:
        wanted = as_number(want) if self.numeric else None
        if wanted is None:
            return self.fold(got) == self.fold(want)
        given = as_number(got)
        return given is not None and self.allows(given, wanted)

    def pieces(self, pattern: re.Pattern[str], output: str, answer: str) -> str:
        for got, want in zip_longest(pattern.findall(output), pattern.findall(answer)):
            if got != want and (got is None or want is None or not self.same_token(got, want)):
                return f"expected {brief(want)}, got {brief(got)}"
        return ""

    def tokens(self, output: str, answer: str) -> str:
        return self.pieces(TOKEN, output, answer)

    def exact(self, output: str, answer: str) -> str:
        return self.pieces(TOKEN_OR_GAP, output, answer)

    def lines(self, output: str, answer: str) -> str:
        return self.exact(*("\n".join(trimmed_lines(text)).rstrip("\n") for text in (output, answer)))

    def unordered(self, output: str, answer: str) -> str:
        got, want = ([self.fold(line) for line in trimmed_lines(text) if line] for text in (output, answer))
        if len(got) != len(want):
            return f"expected {len(want)} lines, got {len(got)}"
        if Counter(got) == Counter(want):
            return ""
        if self.numeric:
            given, wanted = by_shape(got), by_shape(want)
            if all(len(rows) == len(given[shape]) and self.can_pair(sorted(given[shape]), sorted(rows)) for shape, rows in wanted.items()):
                return ""
        return "these are not the expected lines, in any order"

    def can_pair(self, got: list[list[float]], want: list[list[float]]) -> bool:
        """Looks for a perfect matching. Sorting is only a first guess, since errors reorder rows."""

        def fits(g: int, w: int) -> bool:
            return all(map(self.allows, got[g], want[w]))

        partner = {i: i for i in range(len(got)) if fits(i, i)}
        held, firsts = dict(partner), [row[:1] for row in got]

        def augment(start: int) -> bool:
            queue, wanted_by = [start], {}
            for w in queue:
                reach = self.bound(want[w][0]) * 1.001 + abs(want[w][0]) * 1e-9
                for g in range(bisect_left(firsts, [want[w][0] - reach]), bisect_right(firsts, [want[w][0] + reach])):
                    if g in wanted_by or not fits(g, w):
                        continue
                    wanted_by[g] = w
                    if g in partner:
                        queue.append(partner[g])
                        continue
                    while g >= 0:
                        taker = partner[g] = wanted_by[g]
                        held[taker], g = g, held.get(taker, -1)
                    return True
            return False

        return all(w in held or augment(w) for w in range(len(want)))

    def same_atom(self, got: Atom, want: Atom) -> bool:
        if got.text == want.text:
            return True
        if not got.is_number or not want.is_number:
            return self.fold(got.text) == self.fold(want.text)
        if self.numeric:
            return as_number(want.text) is not None and self.same_token(got.text, want.text)
        return self.kind == "numbers" and float(got.text) == float(want.text) and Fraction(got.text) == Fraction(want.text)

    def contains(self, output: str, answer: str) -> str:
        got, at = list(atoms(output)), 0
        for token in TOKEN.findall(answer):
            want = list(atoms(token))
            while at + len(want) <= len(got):
                if all((i == 0 or got[at + i].glued) and self.same_atom(got[at + i], atom) for i, atom in enumerate(want)):
                    break
                at += 1
            else:
                return f"expected {brief(token)} in the output"
            at += len(want)
        return ""

    def numbers(self, output: str, answer: str) -> str:
        for got, want in zip_longest(*((atom for atom in atoms(text) if atom.is_number) for text in (output, answer))):
            if got is None or want is None or not self.same_atom(got, want):
                return f"expected {brief(want.text if want else None)}, got {brief(got.text if got else None)}"
        return ""

    def regex(self, output: str, answer: str) -> str:
        return "" if re.search(answer, output.replace("\r\n", "\n"), re.ASCII) else "the output does not match the pattern"


def by_shape(lines: list[str]) -> dict[str, list[list[float]]]:
    """Returns the numbers of each line, under what is left of it without them."""
    rows = defaultdict(list)
    for line in lines:
        pieces = [(piece, as_number(piece)) for piece in TOKEN_OR_GAP.findall(line)]
        rows["".join(piece if x is None else "\n" for piece, x in pieces)].append([x for _, x in pieces if x is not None])
    return rows


def find_parts(patterns: list[list[str]], output: str) -> list[str | None]:
    """Returns each part's last match, or where nothing matches and there is a line for each part, its line."""
    lines = trimmed_lines(output)
    text = "\n".join(lines)

    def find(sources: list[str]) -> str | None:
        for pattern in (re.compile(source, re.ASCII) for source in sources):
            answers = [match.group(min(1, pattern.groups)) for match in pattern.finditer(text)]
            for answer in reversed(answers):
                if answer is not None:
                    return str(answer)
        return None

    found = [find(sources) for sources in patterns]
    filled: list[str | None] = [line.lstrip(SPACES) for line in lines if line]
    return filled if len(filled) == len(found) and found.count(None) == len(found) else found


def testlib_result(code: int, message: str, scale: float) -> Result:
    def out_of(points: float, most: float) -> Result:
        if not 0 <= points <= most:
            raise JudgeError(f"{points} is not on the scale from 0 to {most}: {message}")
        return Result(points / most, message)

    # The exit code of _pc(n) is n, or 50 more, so only the message tells it from the others.
    for n in map(int, reversed(re.findall(r"(?m)^partially correct \(([0-9]+)\)", message))):
        if code in (n % 256, (n + 50) % 256):
            return out_of(n, scale or 100)
    if code in (0, 1, 2, 4, 8):
        return Result(float(code == 0), message)
    points = as_number((re.findall(r"(?m)^points +(\S+)", message)[-1:] + message.split() + [""])[0])
    if code != 7 or points is None:
        raise JudgeError(f"exit code {code}: {message}")
    return out_of(points, scale or 1)


class Validator:
    def __init__(self, settings: dict[str, Any], argv: list[str]) -> None:
        self.settings = settings
        self.input, self.answer, self.feedback = map(os.path.abspath, argv[:3])
        self.pairs = [(key, unquote(value, errors="surrogateescape")) for key, _, value in (arg.partition("=") for arg in argv[3:])]
        self.options = dict(self.pairs)
        if "kind" not in self.options and "checkers" not in settings:
            self.options.update(kind="tokens", ignore_case="ascii")
        self.scratch: list[str] = []
        if "answer" in self.options:
            self.answer = self.temporary("gavel.ans", self.options["answer"])

    def temporary(self, name: str, text: str) -> str:
        """The folder of feedback is the only one that a validator may write to."""
        self.scratch.append(write(os.path.join(self.feedback, name), text))
        return self.scratch[-1]

    def call(self, index: int, program: dict[str, Any], output: str, interactive: bool) -> Result:
        folder = os.path.join(os.path.dirname(os.path.abspath(sys.argv[0])), program["folder"])
        is_icpc = program["protocol"] == "icpc"
        args = [self.input, self.answer, self.feedback + os.sep] if is_icpc else [self.input, output, self.answer]
        args += program.get("args", []) + [value for key, value in self.pairs if key == f"arg{index}"]
        with open(output, "rb") as stdin:
            done = subprocess.run(
                [os.path.join(folder, "run"), *args],
                cwd=os.path.join(folder, "source"),
                stdin=None if interactive else stdin,
                stdout=None if interactive else subprocess.PIPE,
                stderr=subprocess.PIPE,
                restore_signals=False,  # so that a submission that ends early cannot kill it
            )
        message = decode(done.stderr).strip() or decode(done.stdout or b"")
        if not is_icpc:
            return testlib_result(done.returncode, message, float(self.options.get("scale", program.get("scale", 0))))
        if done.returncode not in (ACCEPTED, REJECTED):
            raise JudgeError(f"exit code {done.returncode}: {message}")
        return Result(float(done.returncode == ACCEPTED), message)

    def judge(self) -> Result:
        interactor = self.settings.get("interactor")
        if interactor:
            written = self.temporary("gavel.out", "")
            result = self.call(0, interactor, written, interactive=True)
            if result.credit < 1 or not self.settings.get("check_written"):
                return result
            output = read(written)
        else:
            output = decode(sys.stdin.buffer.read())
        if "part" in self.options:
            part = int(self.options["part"])
            found = find_parts(self.settings["parts"], output)[part - 1]
            if found is None:
                return Result(0, f'found no answer: print a line such as "Part {part}: 42"')
            output = found
            self.answer = self.temporary("gavel.ans", read(self.answer).split("\n")[part - 1].partition(": ")[2])
        if "kind" in self.options:
            wrong = Comparison(self.options)(output, read(self.answer))
            return Result(float(not wrong), wrong)
        path = self.temporary("gavel.out", output)
        for index, checker in enumerate(self.settings["checkers"], 1 if interactor else 0):
            result = self.call(index, checker, path, interactive=False)
            if result.credit < 1:
                break
        return result

    def run(self) -> int:
        try:
            credit, message = self.judge()
        finally:
            for path in set(self.scratch):
                os.remove(path)
        if message:
            write(os.path.join(self.feedback, "judgemessage.txt"), message + "\n", "ab")
        if credit == 0 or credit < 1 and "credit" not in self.options:
            return REJECTED
        if "worth" in self.options:
            write(os.path.join(self.feedback, "score.txt"), f"{credit * float(self.options['worth'])!r}\n")
        elif credit < 1 and self.options["credit"] != "unscored":
            write(os.path.join(self.feedback, "score_multiplier.txt"), f"{credit!r}\n")
        return ACCEPTED


if __name__ == "__main__":
    try:
        sys.exit(Validator(json.loads(SETTINGS), sys.argv[1:]).run())
    except JudgeError as error:
        sys.exit(str(error))
