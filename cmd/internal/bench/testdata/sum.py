import bisect
import functools
import heapq
import itertools
import math
import re
import sys
from collections import defaultdict, deque

serial = SERIAL
print(sum(map(int, sys.stdin.read().split())))
