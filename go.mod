module github.com/parkmux/parkmux

go 1.26
