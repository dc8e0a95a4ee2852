package retention

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// stampedTail is how much of a transcript's end tells whether it has only grown since.
const stampedTail = 4096

// stamp is how a file was at one time.
type stamp struct {
	size, modified int64
	tail           uint32
	inode          uint64
}

// Stamp returns the store.Record.TranscriptStamp of a file, or "" if it cannot be read.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), tailSum(path, info.Size()), inodeOf(info))
}

// Restamp returns the stamp for the file of a running session. After a rewrite that
// is still the old one, so that the rewrite is followed once the session has stopped.
func Restamp(path, old string) string {
	was, known := parseStamp(old)
	if info, err := os.Stat(path); known && err == nil && !was.begins(path, info) {
		return old
	}
	return Stamp(path)
}

func inodeOf(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

func parseStamp(text string) (s stamp, ok bool) {
	read, _ := fmt.Sscan(text, &s.size, &s.modified, &s.tail, &s.inode)
	return s, read == 4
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

// begins reports whether a file is the same one, with at most more at its end.
func (s stamp) begins(path string, now fs.FileInfo) bool {
	return inodeOf(now) == s.inode && now.Size() >= s.size && tailSum(path, s.size) == s.tail
}

// compare returns Intact, Grown or Rewritten.
func (s stamp) compare(path string, now fs.FileInfo) Fate {
	switch {
	case now.Size() == s.size && now.ModTime().UnixNano() <= s.modified:
		return Intact
	case now.Size() > s.size && s.begins(path, now):
		return Grown
	}
	return Rewritten
}
