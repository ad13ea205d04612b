from statistics import fmean


def centre(points):
    return fmean(p.x for p in points), fmean(p.y for p in points)


def nearest(points, to):
    ordered = sorted(points, key=lambda p: (p.x - to.x) ** 2 + (p.y - to.y) ** 2)
    return ordered[0] if ordered else None


def columns(points):
    return {p.x: {q.y for q in points if q.x == p.x} for p in points}


def shift(points, by):
    for p in points:
        p.x += by.x
        p.y += by.y
