package adb

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// Listed is a line of the server's device list.
type Listed struct{ Serial, State, Model, Device string }

// A serial may hold spaces, and "no permissions" is followed by a sentence, so the state is the anchor.
var (
	listLine   = regexp.MustCompile(`^(.+?)\s+(device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|rescue|sideload|detached|host|unknown)(?:\s|;|$)`)
	modelWord  = regexp.MustCompile(` model:(\S+)`)
	deviceWord = regexp.MustCompile(` device:(\S+)`)
)

// Devices is what `adb devices -l` shows.
func (c Client) Devices(ctx context.Context) ([]Listed, error) {
	s, err := c.open(ctx, "host:devices-l")
	if err != nil {
		return nil, err
	}
	defer s.Close()
	text, err := readBlock(s)
	if err != nil {
		return nil, err
	}
	return parseList(text)
}

// parseList returns the lines that it understood even when it fails on another.
func parseList(text string) (list []Listed, err error) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		match := listLine.FindStringSubmatch(line)
		if match == nil {
			err = fmt.Errorf("adb listed a device in a way that tapfarm does not understand: %q", line)
			continue
		}
		listed := Listed{Serial: match[1], State: match[2]}
		if model := modelWord.FindStringSubmatch(line); model != nil {
			listed.Model = strings.ReplaceAll(model[1], "_", " ")
		}
		if device := deviceWord.FindStringSubmatch(line); device != nil {
			listed.Device = device[1]
		}
		list = append(list, listed)
	}
	return list, err
}

// Track calls changed whenever the server says that its list has changed, until ctx or the server ends.
// The server misses some changes, such as a network device dying, so callers poll as well.
func (c Client) Track(ctx context.Context, changed func()) error {
	s, err := c.open(ctx, "host:track-devices")
	if err != nil {
		return err
	}
	defer s.Close()
	for {
		if _, err := readBlock(s); err != nil {
			return err
		}
		changed()
	}
}

// Features are the parts of adb's protocol that a device has.
func (c Client) Features(ctx context.Context, serial string) ([]string, error) {
	s, err := c.open(ctx, "host:transport:"+serial, "host:features")
	if err != nil {
		return nil, err
	}
	defer s.Close()
	text, err := readBlock(s)
	return strings.Split(text, ","), err
}
