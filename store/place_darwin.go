package store

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// diskSpelling returns path with the letter case and Unicode form that the
// file system has stored, since it accepts any.
func diskSpelling(path string) string {
	fd, err := openRaw(path, unix.O_EVTONLY)
	if err != nil {
		return path
	}
	defer unix.Close(fd)
	name := new([unix.PathMax]byte)
	// The address travels as an integer, so the buffer must not move.
	var pin runtime.Pinner
	pin.Pin(name)
	defer pin.Unpin()
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name)))); err != nil {
		return path
	}
	return unix.ByteSliceToString(name[:])
}
