"""Draw stairs that rise to the right."""

steps = 0
while not 1 <= steps <= 9:
    steps = int(input("Steps: "))
for row in range(1, steps + 1):
    print(("#" * row).rjust(steps))
