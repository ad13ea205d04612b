package judge_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gavel/gavel/judge"
)

func Example() {
	p, err := judge.Load("testdata/sum")
	if err != nil {
		log.Fatal(err)
	}
	j, err := judge.Open(judge.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer j.Close()

	source := `package main
		import "fmt"
		func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a * b) }`
	submission := judge.Submission{Name: "product", Language: "go", Files: []judge.File{{Data: []byte(source)}}}
	results, err := j.Grade(context.Background(), []judge.Job{{Problem: p, Submission: submission}}, judge.GradeOptions{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(results[0].Verdict, *results[0].Score)
	for _, c := range results[0].Cases {
		fmt.Printf("%s: %s %q\n", c.Name, c.Verdict, c.Message)
	}
	// Output:
	// WA 50
	// twos: AC ""
	// small: WA "expected 3, got 2"
}
