serial = SERIAL
while True:
    pass
