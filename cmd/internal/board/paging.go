package board

import "strconv"

// pageSize is how many rows a list shows at a time.
const pageSize = 50

// pager has the addresses of the pages around one of a list. Either may be empty.
type pager struct{ Previous, Next string }

// paginate returns where the requested page starts and ends among n rows.
func paginate(r *request, n int) (from, to int, links pager, err error) {
	page, err := r.number("page")
	page = min(max(page, 1), int64(max(n-1, 0)/pageSize+1))
	from = int(page-1) * pageSize
	to = min(from+pageSize, n)
	if from > 0 {
		links.Previous = r.withNumber("page", page-1)
	}
	if to < n {
		links.Next = r.withNumber("page", page+1)
	}
	return from, to, links, err
}

// paged is one page of a list that has Total rows.
type paged[T any] struct {
	Rows  []T
	Total int
	Pager pager
}

func pageOf[T any](r *request, rows []T) (paged[T], error) {
	from, to, links, err := paginate(r, len(rows))
	return paged[T]{rows[from:to], len(rows), links}, err
}

// withNumber returns the request's query with one parameter replaced.
func (r *request) withNumber(name string, n int64) string {
	query := r.URL.Query()
	query.Set(name, strconv.FormatInt(n, 10))
	return "?" + query.Encode()
}
