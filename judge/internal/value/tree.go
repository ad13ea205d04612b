package value

// This file turns a binary tree from one order into another, with no recursion.

// noNode stands for a missing child.
const noNode = -1

// leftChildren returns, for each slot of a tree, the slot of its left child. The right
// child's is the next, and either may be past the end.
func leftChildren(slots []Value) (left []int) {
	left = make([]int, len(slots))
	next := 1
	for i, v := range slots {
		if left[i] = next; v != nil {
			next += 2
		}
	}
	return left
}

func hasNode(slots []Value, i int) bool { return i < len(slots) && slots[i] != nil }

func withoutLastNulls(slots []Value) []Value {
	for len(slots) > 0 && slots[len(slots)-1] == nil {
		slots = slots[:len(slots)-1]
	}
	return slots
}

// leftToRight returns the values of a tree in order, with the slot and the depth of each.
func leftToRight(slots []Value) (values []Value, places, depths []int) {
	type visit struct{ slot, depth int }
	var above []visit
	left := leftChildren(slots)
	for at := (visit{}); hasNode(slots, at.slot) || len(above) > 0; {
		if hasNode(slots, at.slot) {
			above, at = append(above, at), visit{left[at.slot], at.depth + 1}
			continue
		}
		at, above = above[len(above)-1], above[:len(above)-1]
		values, places, depths = append(values, slots[at.slot]), append(places, at.slot), append(depths, at.depth)
		at = visit{left[at.slot] + 1, at.depth + 1}
	}
	return values, places, depths
}

// treeByDepths is the reverse of leftToRight. Depths need only rank the nodes: of any
// stretch, the one with the least is on top.
func treeByDepths(values []Value, depths []int) []Value {
	children := make([][2]int, len(values))
	var spine []int
	for i := range values {
		children[i] = [2]int{noNode, noNode}
		for len(spine) > 0 && depths[spine[len(spine)-1]] > depths[i] {
			children[i][0], spine = spine[len(spine)-1], spine[:len(spine)-1]
		}
		if len(spine) > 0 {
			children[spine[len(spine)-1]][1] = i
		}
		spine = append(spine, i)
	}
	return slotsOf(values, children, append(spine, noNode)[0])
}

// slotsOf writes nodes in level order.
func slotsOf(values []Value, children [][2]int, root int) []Value {
	queue := append(make([]int, 0, 2*len(values)+1), root)
	slots := make([]Value, cap(queue))
	for i := 0; i < len(queue); i++ {
		if node := queue[i]; node != noNode {
			slots[i], queue = values[node], append(queue, children[node][:]...)
		}
	}
	return withoutLastNulls(slots)
}
