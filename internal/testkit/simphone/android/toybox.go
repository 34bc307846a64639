package android

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (d *Device) eachFile(c call, use func(path string, data []byte)) (status int) {
	for _, path := range c.operands() {
		if data, found := d.ReadFile(path); found {
			use(path, data)
		} else {
			status = c.fail(1, "%s: %s: No such file or directory", c.name, path)
		}
	}
	return status
}

func (d *Device) cat(_ context.Context, c call) int {
	return d.eachFile(c, func(_ string, data []byte) { fmt.Fprintf(c.out, "%s", data) })
}

func (d *Device) ls(_ context.Context, c call) int {
	return d.eachFile(c, func(path string, _ []byte) { c.say("%s", path) })
}

func (d *Device) sha256sum(_ context.Context, c call) int {
	return d.eachFile(c, func(path string, data []byte) { c.say("%x  %s", sha256.Sum256(data), path) })
}

func (d *Device) rm(_ context.Context, c call) int {
	if c.has("-f") || c.has("-rf") {
		d.locked(func() {
			maps.DeleteFunc(d.files, func(path string, _ []byte) bool { return c.has(path) })
		})
		return 0
	}
	return d.eachFile(c, func(path string, _ []byte) { d.locked(func() { delete(d.files, path) }) })
}

// find knows -path with -prune, and -printf. The phone keeps no times, so a file's comes from its content, and outlasts a move as a real one does.
func (d *Device) find(_ context.Context, c call) int {
	if !c.has("-printf") {
		return unknownUse
	}
	folders, files := map[string]bool{"/sdcard/DCIM": true, "/sdcard/Download": true}, map[string][]byte{}
	d.locked(func() { maps.Copy(files, d.files) })
	for name := range files {
		for dir := path.Dir(name); len(dir) > 1; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, name := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(folders)), maps.Keys(files)))) {
		if strings.HasPrefix(name, c.arg(0)) && (!c.has("-prune") || !strings.HasPrefix(name+"/", c.option("-path")+"/")) {
			fmt.Fprint(c.out, strings.NewReplacer(
				"%M", pick(folders[name], "drwxrws---", "-rw-rw----"), "%s", strconv.Itoa(len(files[name])),
				"%T@", fmt.Sprint(crc32.ChecksumIEEE(files[name]), ".0"), "%p", name, `\n`, "\n",
			).Replace(c.option("-printf")))
		}
	}
	return 0
}

func (d *Device) grep(_ context.Context, c call) int {
	expression := c.last()
	if c.has("-i") {
		expression = "(?i)" + expression
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return c.fail(2, "grep: %v", err)
	}
	status := 1
	for lines := bufio.NewScanner(c.stdin); lines.Scan(); {
		if pattern.Match(lines.Bytes()) != c.has("-v") {
			status = c.say("%s", lines.Text())
		}
	}
	return status
}

func (d *Device) date(_ context.Context, c call) int {
	now := time.Now().UTC()
	format, given := strings.CutPrefix(c.last(), "+")
	if !given {
		return c.say("%s", now.Format(time.UnixDate))
	}
	return c.say("%s", strings.NewReplacer(
		"%s", strconv.FormatInt(now.Unix(), 10), "%N", fmt.Sprintf("%09d", now.Nanosecond()), "%z", "+0000",
		"%Y", now.Format("2006"), "%m", now.Format("01"), "%d", now.Format("02"), "%T", now.Format(time.TimeOnly),
	).Replace(format))
}

func (d *Device) df(_ context.Context, c call) int {
	const total = 115_000_000
	free := 80_000_000
	if d.Faults().StorageFull {
		free = 20_000
	}
	return c.say("Filesystem       1K-blocks     Used Available Use%% Mounted on\n/dev/block/dm-8  %d %d  %d  %d%% /data",
		total, total-free, free, (total-free)/(total/100))
}

func (d *Device) getprop(_ context.Context, c call) int {
	all := maps.Clone(properties)
	p := d.profile()
	all["ro.product.manufacturer"], all["ro.build.version.release"], all["ro.build.version.sdk"] = p.maker, p.release, p.sdk
	all["ro.serialno"] = "SIM" + d.bootID[:9]
	if len(c.args) > 0 {
		return c.say("%s", all[c.arg(0)])
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		c.say("[%s]: [%s]", name, all[name])
	}
	return 0
}

// processes maps the names of running processes to their ids.
func (d *Device) processes(ctx context.Context) map[string]int {
	running := map[string]int{"system_server": systemPID}
	app := d.State(ctx).Running
	d.locked(func() {
		if app != "" {
			running[app] = d.pid
		}
		if d.server != nil {
			running[serverApp] = 3000
		}
		if d.helper {
			running[helperApp] = 2000
		}
	})
	return running
}

func (d *Device) ps(ctx context.Context, c call) int {
	if c.has("--help") {
		return c.say("usage: ps [-AadefLlnwZ] [-gG GROUP,] [-k FIELD,] [-o FIELD,] [-p PID,]\n\n-A\tAll processes")
	}
	c.say("USER           PID  PPID     VSZ    RSS WCHAN            ADDR S NAME")
	for name, pid := range d.processes(ctx) {
		c.say("u0_a100      %5d   300 1400000  90000 0                   0 S %s", pid, name)
	}
	return 0
}

func (d *Device) pidof(ctx context.Context, c call) int {
	if pid := d.processes(ctx)[c.last()]; pid != 0 {
		return c.say("%d", pid)
	}
	return 1
}

// job is a command that runs until it gets a signal.
type job struct {
	line   string
	signal func()
}

func (d *Device) pkill(_ context.Context, c call) int {
	status := 1
	d.locked(func() {
		for job := range d.jobs {
			if strings.Contains(job.line, c.last()) {
				job.signal()
				status = 0
			}
		}
	})
	return status
}

// screenrecord leaves the header of an MP4 file, and no frames.
func (d *Device) screenrecord(ctx context.Context, c call) int {
	ctx, signal := context.WithTimeout(ctx, 3*time.Minute)
	defer signal()
	recording := &job{c.name + " " + strings.Join(c.args, " "), signal}
	d.locked(func() { d.jobs[recording] = true })
	defer d.locked(func() { delete(d.jobs, recording) })
	<-ctx.Done()
	d.WriteFile(c.last(), []byte("\x00\x00\x00\x18ftypmp42\x00\x00\x00\x00isommp42"))
	return 0
}

func (d *Device) screencap(ctx context.Context, c call) int {
	shot, err := d.screenshot(ctx)
	if path := c.operands(); len(path) > 0 {
		d.WriteFile(path[0], shot)
	} else {
		fmt.Fprintf(c.out, "%s", shot)
	}
	return c.outcome(err)
}
