// Mistake: two questions rule out only a third of the posts, so it needs too many.
package main

import "fmt"

func height(post int) (h int) {
	fmt.Println("?", post)
	fmt.Scan(&h)
	return h
}

func main() {
	low, high := 1, 0
	fmt.Scan(&high)
	for low < high {
		left, right := low+(high-low)/3, high-(high-low)/3
		if height(left) < height(right) {
			low = left + 1
		} else {
			high = right - 1
		}
	}
	fmt.Println("!", low)
}
