class Counter:
    def __init__(self, start: int) -> None:
        self.sum = start

    def add(self, n: int) -> None:
        self.sum += n

    def total(self) -> int:
        return self.sum
