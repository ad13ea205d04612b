"""Makes and takes apart records, linked lists and trees, with no recursion."""

from __future__ import annotations

import builtins
from itertools import repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import CodeType
    from typing import Any

CYCLE = object()


class ListNode:
    __slots__ = ("__dict__", "next", "val")

    def __init__(self, val: object = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next

    def __repr__(self) -> str:
        return f"ListNode({self.val!r})"


class TreeNode:
    __slots__ = ("__dict__", "left", "right", "val")

    def __init__(self, val: object = 0, left: TreeNode | None = None, right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right

    def __repr__(self) -> str:
        return f"TreeNode({self.val!r})"


def classes(records: dict[str, list[list[str]]], code: CodeType) -> dict[str, type]:
    """Returns the nodes' classes, and those of the records that the code does not define."""
    made: dict[str, type] = {"ListNode": ListNode, "TreeNode": TreeNode}
    defined = {constant.co_name for constant in code.co_consts if isinstance(constant, type(code))}
    for name in records.keys() - defined:
        from dataclasses import make_dataclass

        made[name] = make_dataclass(name, [spellings[0] for spellings in records[name]], unsafe_hash=True)
    return made


def class_of(name: str, scope: dict[str, Any]) -> Any:
    return scope.get(name) or getattr(builtins, name)


def fields_of(record: Any, fields: list[list[str]]) -> list[object] | str:
    """Returns the values of an object or a dict, or else describes it."""
    values = []
    for spellings in fields:
        found = [name for name in spellings if (name in record if isinstance(record, dict) else hasattr(record, name))]
        if not found:
            return f"a value of type {type(record).__name__} with no {spellings[0]}"
        values.append(record[found[0]] if isinstance(record, dict) else getattr(record, found[0]))
    return values


def make_nodes(kind: Any, values: list[object], links: int) -> list[Any]:
    """Calls a submission's own class with the value alone, where it takes that."""
    try:
        return list(map(kind, values))
    except TypeError:
        return list(map(kind, values, *[repeat(None)] * links))


def link(values: list[object], scope: dict[str, Any]) -> object:
    kind, head = class_of("ListNode", scope), None
    if kind is not ListNode:
        for node in reversed(make_nodes(kind, values, 1)):
            node.next, head = head, node
        return head
    new = object.__new__
    for value in reversed(values):
        node = new(kind)
        node.val = value
        node.next = head
        head = node
    return head


def grow(values: list[object], sides: Iterable[int], scope: dict[str, Any]) -> object:
    kind = class_of("TreeNode", scope)
    nodes = list(map(object.__new__, repeat(kind, len(values)))) if kind is TreeNode else make_nodes(kind, values, 2)
    children = iter(nodes)
    root = next(children, None)
    for node, value, side in zip(nodes, values, sides):
        node.val = value
        node.left = next(children) if side & 1 else None
        node.right = next(children) if side & 2 else None
    return root


def unlink(node: Any) -> tuple[list[object], object]:
    """Returns the values, and what ended them: None, CYCLE, or an object that is no node.

    A mark moves on after ever more steps, so a walk round a cycle comes back to it.
    """
    values: list[object] = []
    try:
        while True:
            mark = node
            for _ in repeat(None, len(values) + 64):
                values.append(node.val)
                node = node.next
                if node is mark:
                    return values, CYCLE
    except AttributeError:
        return values, node


def preorder(node: Any) -> tuple[list[object], object]:
    """Like unlink. Subtrees may be shared, so the mark counts only while the walk is below it."""
    slots: list[object] = []
    later: list[Any] = []
    try:
        while True:
            mark, floor = node, len(later)
            for _ in repeat(None, len(slots) + 64):
                if node is not None:
                    slots.append(node.val)
                    later.append(node.right)
                    node = node.left
                    if node is mark:
                        return slots, CYCLE
                    continue
                slots.append(None)
                if not later:
                    return slots, None
                node = later.pop()
                if len(later) < floor:
                    mark, floor = node, len(later)
                elif node is mark:
                    return slots, CYCLE
    except AttributeError:
        return slots, node
