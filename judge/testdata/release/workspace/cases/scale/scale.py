def scale(map, word, ids, rows, negate):
    third = sum(rows[0]) / 3
    return ["".join(map).count("#"), len(word), ids[-1] % 10, -third if negate else third]
