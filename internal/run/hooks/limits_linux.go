package hooks

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const watchInterval = 50 * time.Millisecond

var ownMemory = regexp.MustCompile(`Rss(?:Anon|Shmem):\s*(\d+) kB`)

// setLimits gives a process one CPU and the memory limit. That limit is on data,
// not address space, of which Node reserves far more than it uses.
func setLimits(pid int) error {
	var allowed, one unix.CPUSet
	if err := unix.SchedGetaffinity(pid, &allowed); err != nil {
		return err
	}
	for cpu, skip := 0, rand.IntN(allowed.Count()); one.Count() == 0; cpu++ {
		if allowed.IsSet(cpu) {
			if skip--; skip < 0 {
				one.Set(cpu)
			}
		}
	}
	if err := unix.SchedSetaffinity(pid, &one); err != nil {
		return err
	}
	return unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryLimit, Max: memoryLimit}, nil)
}

// watchLimits stops a sandbox whose processes together pass a limit. Without a
// cgroup, the kernel limits memory only for each process, and root's processes not at all.
func watchLimits(ctx context.Context, pid int, stop context.CancelCauseFunc) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		switch processes, memory := usage(fmt.Sprintf("/proc/%d/root", pid)); {
		case processes > processLimit:
			stop(reason(fmt.Sprintf("started more than the limit of %d processes", processLimit)))
		case memory > memoryLimit:
			stop(reason(fmt.Sprintf("used more than the limit of %d MB", memoryLimit>>20)))
		}
	}
}

// usage reads the sandbox's own /proc. Processes come and go meanwhile, so what cannot be read counts as nothing.
func usage(root string) (processes, memory int) {
	inside, err := os.Stat(root + "/proc")
	if outside, _ := os.Stat("/proc"); err != nil || os.SameFile(inside, outside) {
		return 0, 0 // it has not changed its root yet, or has ended
	}
	entries, _ := os.ReadDir(root + "/proc")
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		processes++
		status, _ := os.ReadFile(root + "/proc/" + entry.Name() + "/status")
		for _, field := range ownMemory.FindAllSubmatch(status, -1) {
			kilobytes, _ := strconv.Atoi(string(field[1]))
			memory += kilobytes << 10
		}
	}
	return processes, memory
}
