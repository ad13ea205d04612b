assert len(input().split()) == 2
