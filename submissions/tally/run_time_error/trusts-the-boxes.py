"""Dies of the exception where a box is missing."""

import sys
from collections import Counter
from pathlib import Path

if len(sys.argv) < 3:
    print("usage: tally BOX... RESULT")
    sys.exit(2)
votes = Counter(name for box in sys.argv[1:-1] for name in Path(box).read_text().splitlines() if name)
ranking = sorted(votes, key=lambda name: (-votes[name], name))
Path(sys.argv[-1]).write_text("".join(f"{votes[name]} {name}\n" for name in ranking))
