// Part 1 alone: A* from S, with the letters still to climb as the estimate.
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

start = marks.indexOf("S")
goal = marks.indexOf("E")
steps = [null] * heights.len
cameFrom = [null] * heights.len
steps[start] = 0

// The estimates are small whole numbers, so a list for each is the priority queue.
waiting = {25: [start]}
while waiting and steps[goal] == null
	estimate = waiting.indexes.min
	for at in waiting[estimate]
		for to in [at - stride, at + stride, at - 1, at + 1]
			if heights[to] < 97 or heights[to] > heights[at] + 1 then continue
			if steps[to] != null and steps[to] <= steps[at] + 1 then continue
			steps[to] = steps[at] + 1
			cameFrom[to] = at
			total = steps[to] + 122 - heights[to]
			if not waiting.hasIndex(total) then waiting[total] = []
			waiting[total].push to
		end for
	end for
	waiting.remove estimate
end while

path = []
if steps[goal] != null then path.push goal
while path and path[-1] != start
	path.push cameFrom[path[-1]]
end while
path.reverse
path.apply @place
print path
print "path len: " + (path.len - 1)
