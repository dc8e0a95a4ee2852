package retention

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

// stampedTail is how much of a transcript's end tells whether it has only grown since.
const stampedTail = 4096

// stamp is how a file was at one time.
type stamp struct {
	size, modified int64
	tail           uint32
}

// Stamp returns the store.Record.TranscriptStamp of a file, or "" if it cannot be read.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), tailSum(path, info.Size()))
}

func parseStamp(text string) (s stamp, ok bool) {
	_, err := fmt.Sscan(text, &s.size, &s.modified, &s.tail)
	return s, err == nil
}

func tailSum(path string, end int64) uint32 {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, _ = io.Copy(sum, io.NewSectionReader(file, max(end-stampedTail, 0), min(end, stampedTail))) // a short read gives another sum
	return sum.Sum32()
}

// compare returns Intact, Grown or Rewritten.
func (s stamp) compare(path string, now fs.FileInfo) Fate {
	switch {
	case now.Size() == s.size && now.ModTime().UnixNano() <= s.modified:
		return Intact
	case now.Size() > s.size && tailSum(path, s.size) == s.tail:
		return Grown
	}
	return Rewritten
}
