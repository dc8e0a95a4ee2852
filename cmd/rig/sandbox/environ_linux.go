package sandbox

import (
	"fmt"
	"os"
	"strings"
)

func environ(pid int) ([]string, error) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return strings.Split(string(data), "\x00"), err
}
