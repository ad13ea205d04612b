"""Takes the first number, whatever it is."""

steps = int(input("Steps: "))
for row in range(1, steps + 1):
    print(("#" * row).rjust(steps))
