import sys
secret = open(sys.argv[1]).read().strip()
for _, line in zip(range(3), sys.stdin):
    right = line.strip() == secret
    print("yes" if right else "no", flush=True)
    if right:
        sys.exit(42)
sys.exit(43)
