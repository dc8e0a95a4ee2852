package vt

import (
	"os"
	"path/filepath"
	"testing"
)

func recording(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".rec"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
