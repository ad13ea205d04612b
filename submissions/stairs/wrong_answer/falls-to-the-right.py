"""Forgets the spaces."""

steps = 0
while not 1 <= steps <= 9:
    steps = int(input("How many? "))
for row in range(1, steps + 1):
    print("#" * row)
