import "listUtil"

what = input
word = input
x = input.val
if what == "accents" then what = word + " " + word.len + " " + 2 * x + ".0"
if what == "file" then what = file.readLines("input.txt").reversed[-1]
if what == "creep" then
	kept = []
	for i in range(1, 140)
		kept.push(("x" * 1024) * 1024 + i)
	end for
end if
if what == "throw" then boom
while what == "flood"
	print " " * 999
end while
if what == "idle" then wait 600
pprint what
