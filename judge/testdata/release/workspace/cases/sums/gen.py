import sys
n, seed = int(sys.argv[1]), int(sys.argv[2])
print(n, 0)
print(*((seed + 37 * i) % 1000 for i in range(n)))
