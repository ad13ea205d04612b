import sys
_, output, answer, slack = sys.argv[1:]
if abs(int(open(output).read()) - int(open(answer).read())) > int(slack):
    sys.exit("too far")
