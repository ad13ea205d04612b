for _ in range(3):
    print(1, flush=True)
    if input() == "yes":
        break
