"""Accept whole numbers, one a line, of which the last alone is from 1 to 9."""

import sys

in_range = [1 <= int(line) <= 9 for line in sys.stdin]
if in_range.count(True) != 1 or not in_range[-1]:
    sys.exit("the last number, and no other, must be from 1 to 9")
