// Part 2 alone: one search backwards from E, which reports each low square it meets.
import "listUtil"

rows = file.readLines("input.txt")
while rows[-1] == ""
	rows.pop
end while
pprint rows

// Squares are numbered row after row, inside a border that is never open.
stride = rows[0].len + 1
marks = "#" * stride + rows.join("#") + "#" * (stride + 1)
heights = marks.replace("S", "a").replace("E", "z").values
heights.apply @code
place = function(at)
	return [at % stride, floor(at / stride) - 1]
end function

queue = [marks.indexOf("E")]
steps = [null] * heights.len
steps[queue[0]] = 0
lengths = []
for at in queue
	if heights[at] == 97 then
		print "path len from " + place(at) + ": " + steps[at]
		lengths.push steps[at]
	end if
	for before in [at - stride, at + stride, at - 1, at + 1]
		if steps[before] != null or heights[before] < heights[at] - 1 then continue
		steps[before] = steps[at] + 1
		queue.push before
	end for
end for

if not lengths then lengths.push(-1)
print "Min: " + lengths.min
