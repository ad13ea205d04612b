for n in (1, 2, 3):
    print(n, flush=True)
    if input() == "yes":
        break
