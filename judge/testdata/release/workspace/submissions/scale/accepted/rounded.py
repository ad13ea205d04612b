def scale(map, word, ids, rows, negate):
    third = round(sum(rows[0]) / 3, 4)
    return ["".join(map).count("#"), len(word), ids[-1] % 10, -third if negate else third]
