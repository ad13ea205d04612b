// This file keeps the submissions, some of which do not compile, out of gavel's module.
module submissions

go 1.26
