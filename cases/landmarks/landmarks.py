from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Point:
    x: int
    y: int


def centre(points: list[Point]) -> tuple[float, float]:
    if not points:
        raise ValueError("no points")
    return sum(p.x for p in points) / len(points), sum(p.y for p in points) / len(points)


def nearest(points: list[Point], to: Point) -> Point | None:
    return min(points, key=lambda p: (p.x - to.x) ** 2 + (p.y - to.y) ** 2, default=None)


def columns(points: list[Point]) -> dict[int, set[int]]:
    found: dict[int, set[int]] = {}
    for p in points:
        found.setdefault(p.x, set()).add(p.y)
    return found


def shift(points: list[Point], by: Point) -> None:
    points[:] = [Point(p.x + by.x, p.y + by.y) for p in points]
