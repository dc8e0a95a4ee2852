package mux

import (
	"slices"
	"testing"
)

func TestRank(t *testing.T) {
	texts := []string{"really try it main", "fix the Retry path fix/tls", "寫更新日誌 main"}
	for query, want := range map[string][]int{
		"": {0, 1, 2}, "retry": {1, 0}, "TLS retry": {1}, "更新": {2}, "rtry main": {0}, "zebra": nil,
	} {
		if got := rank(query, texts); !slices.Equal(got, want) {
			t.Errorf("rank(%q) = %v, want %v", query, got, want)
		}
	}
}
