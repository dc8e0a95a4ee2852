// Package secret keeps the secrets in a session's flags off the disk, and in memory for its wakes.
package secret

import (
	"crypto/rand"
	"sync"

	"github.com/parkmux/parkmux/store"
)

// Vault holds the flags that had secrets in them, for as long as this process lives.
// The zero value is ready, and safe for concurrent use.
type Vault struct {
	mu    sync.Mutex
	flags map[string][]string
}

// Withhold returns flags that are safe to store, and what has been taken out of them.
func (v *Vault) Withhold(flags []string) (safe []string, withheld store.Withheld) {
	for _, flag := range flags {
		pruned, names := prune(flag)
		if withheld.Names = append(withheld.Names, names...); pruned != "" {
			safe = append(safe, pruned)
		}
	}
	if len(withheld.Names) > 0 {
		withheld.Key = rand.Text()
		v.Keep(withheld, flags)
	}
	return safe, withheld
}

// Scrub takes the secrets out of a record's flags. The first release stored them.
func (v *Vault) Scrub(record store.Record) store.Record {
	if safe, withheld := v.Withhold(record.Flags); withheld.Key != "" {
		record.Flags, record.Withheld = safe, withheld
	}
	return record
}

// Keep takes the whole flags behind a Withheld, which may have come from another process.
func (v *Vault) Keep(withheld store.Withheld, whole []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.flags == nil {
		v.flags = map[string][]string{}
	}
	v.flags[withheld.Key] = whole
}

// Reveal undoes Withhold. If this process does not have the secrets, it returns the flags as they are, and false.
func (v *Vault) Reveal(safe []string, withheld store.Withheld) ([]string, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if whole, ok := v.flags[withheld.Key]; ok {
		return whole, true
	}
	return safe, withheld.Key == ""
}
