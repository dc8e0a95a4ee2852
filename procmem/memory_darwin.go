package procmem

import (
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
)

// rusageInfoV0 is struct rusage_info_v0 of <sys/resource.h>.
type rusageInfoV0 struct {
	_             [16]byte  // ri_uuid
	_             [7]uint64 // ri_user_time to ri_resident_size
	physFootprint uint64
	_             [2]uint64 // ri_proc_start_abstime, ri_proc_exit_abstime
}

const flavorV0 = 0 // RUSAGE_INFO_V0

// pidRusage is proc_pid_rusage of <libproc.h>. gopsutil has no footprint, and
// its resident size leaves out compressed pages.
type pidRusage func(pid, flavor int32, info *rusageInfoV0) int32

var loadPidRusage = sync.OnceValues(func() (pidRusage, error) {
	lib, err := purego.Dlopen("/usr/lib/libSystem.B.dylib", purego.RTLD_LAZY)
	if err != nil {
		return nil, err
	}
	symbol, err := purego.Dlsym(lib, "proc_pid_rusage")
	if err != nil {
		return nil, err
	}
	var call pidRusage
	purego.RegisterFunc(&call, symbol)
	return call, nil
})

func measure(pid int) (memory, error) {
	call, err := loadPidRusage()
	if err != nil {
		return memory{}, err
	}
	var info rusageInfoV0
	if call(int32(pid), flavorV0, &info) != 0 {
		return memory{}, fmt.Errorf("proc_pid_rusage failed for process %d", pid)
	}
	// The footprint has no clean pages of files, so all of it comes back.
	return memory{bytes: info.physFootprint, frees: info.physFootprint}, nil
}
