def scale(map, word, ids, rows, negate):
    print("thinking")
    return ["".join(map).count("#"), len(word), ids[-1] % 10, sum(rows[0]) / 3]
