package android

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const nightMode = "uimode night"

var (
	settingTables = []string{"global", "secure", "system"}
	settingLine   = regexp.MustCompile(`^([\w.:/-]+)=(.*)`)
	// The system counts these by itself, and would be misled by an old value.
	systemsOwn = regexp.MustCompile(`(?i)boot_count|database_creation_buildid`)
)

func (p *phone) ListApps(ctx context.Context) (map[string]string, error) {
	answer, err := p.shell(ctx, slices.Concat([]string{"pm", "list", "packages", "-f", "-3"}, p.user)...)
	apps := map[string]string{}
	for line := range strings.Lines(answer) {
		// The path has equals signs of its own.
		if line, ok := strings.CutPrefix(strings.TrimSpace(line), "package:"); ok && strings.Contains(line, "=") {
			at := strings.LastIndexByte(line, '=')
			apps[line[at+1:]] = line[:at]
		}
	}
	return apps, err
}

// ListSettings names each as "table name". A table that could be read is there too, under its own name.
func (p *phone) ListSettings(ctx context.Context) (map[string]string, error) {
	var asking errgroup.Group
	var night string
	tables := make([]string, len(settingTables))
	for i, table := range settingTables {
		asking.Go(func() (err error) { tables[i], err = p.try(ctx, "settings", "list", table); return err })
	}
	asking.Go(func() (err error) { night, err = p.try(ctx, "cmd", "uimode", "night"); return err })
	err := asking.Wait()
	settings := map[string]string{}
	if mode, ok := strings.CutPrefix(night, "Night mode: "); ok {
		settings[nightMode], settings["uimode"] = mode, ""
	}
	for i, table := range settingTables {
		name := ""
		for line := range strings.SplitSeq(tables[i], "\n") {
			if match := settingLine.FindStringSubmatch(line); match != nil {
				name = table + " " + match[1]
				settings[name], settings[table] = match[2], ""
			} else if name != "" {
				settings[name] += "\n" + line
			}
		}
	}
	maps.DeleteFunc(settings, func(name, _ string) bool { return systemsOwn.MatchString(name) })
	return settings, err
}

// PutSettings passes over a setting that the device turns down, as it would turn it down for ever.
func (p *phone) PutSettings(ctx context.Context, wanted, now map[string]string) error {
	commands := [][]string{{"input", "keyevent", "KEYCODE_HOME"}}
	names := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(now))
	slices.Sort(names)
	for _, key := range slices.Compact(names) {
		table, name, _ := strings.Cut(key, " ")
		_, tableWasRead := wanted[table]
		value, was := wanted[key]
		switch current, is := now[key]; {
		case name == "" || !tableWasRead || was == is && value == current:
		case key == nightMode:
			commands = append(commands, []string{"cmd", "uimode", "night", value})
		case was && value != "null":
			commands = append(commands, []string{"settings", "put", table, name, value})
		case key == "global http_proxy": // a proxy that is only deleted stays in force
			commands = append(commands, []string{"settings", "put", table, name, ":0"})
			fallthrough
		default:
			commands = append(commands, []string{"settings", "delete", table, name})
		}
	}
	for _, command := range commands {
		if _, err := p.try(ctx, command...); err != nil {
			return err
		}
	}
	return nil
}
