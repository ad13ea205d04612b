import sys
from pathlib import Path

if len(sys.argv) != 2:
    print("usage: sum FILE")
    sys.exit(2)
numbers = [int(word) for word in Path(sys.argv[1]).read_text().split()]
Path("sum.txt").write_text(f"{sum(numbers)}\n")
