package tty

import "bytes"

// A barrier lets a program that plays the terminal, such as a test driver, wait
// until parkmux has handled all the input that it has sent. It sends
// BarrierPrefix, a number and BEL, and parkmux writes the same back after its
// next frame. No real terminal knows these sequences, so they are used only if
// BarrierVariable is set.
const (
	BarrierVariable = "PARKMUX_TEST_BARRIER"
	BarrierPrefix   = "\x1b]7770;"
	// BarriersOn and BarriersOff enclose the time in which barriers are answered.
	BarriersOn  = BarrierPrefix + "on\a"
	BarriersOff = BarrierPrefix + "off\a"
)

// IsBarrier reports whether the bytes of a keys.KindReply token are a barrier.
func (t *Terminal) IsBarrier(raw []byte) bool {
	return t.barriers && bytes.HasPrefix(raw, []byte(BarrierPrefix))
}
