package devices_test

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/testkit/testrig"
)

func TestASharedPhoneIsAllThatAnotherADBReaches(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, lab, desk := t.Context(), testrig.Android(t, "about:blank"), testrig.Android(t, "", testrig.Phones(0))
	serve, err := devices.NewManager(devices.Options{Env: lab.Env, StateDir: t.TempDir()}).ShareADB(ctx, lab.Phones[0].Serial)
	check(err)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	check(err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			serve(conn)
		}
	}()
	serial := listener.Addr().String()
	expect := func(want string, args ...string) {
		t.Helper()
		if out, _ := desk.ADB(ctx, append([]string{"-s", serial}, args...)...); !strings.Contains(out, want) {
			t.Errorf("adb %s: %q lacks %q", args, out, want)
		}
	}
	expect("connected to", "connect", serial)
	expect("", "wait-for-device")
	expect("shell_v2", "features")
	expect("14", "shell", "getprop", "ro.build.version.release")

	content, err := io.ReadAll(io.LimitReader(rand.Reader, 3<<20))
	check(err)
	sent, back := filepath.Join(t.TempDir(), "sent"), filepath.Join(t.TempDir(), "back")
	check(os.WriteFile(sent, content, 0o600))
	expect("1 file pushed", "push", sent, "/data/local/tmp/file")
	expect("1 file pulled", "pull", "/data/local/tmp/file", back)
	if got, _ := os.ReadFile(back); !bytes.Equal(got, content) {
		t.Errorf("%d of %d bytes came back", len(got), len(content))
	}

	expect("no reverse ports", "reverse", "tcp:8081", "tcp:"+lab.Port)
	if out, _ := lab.ADB(ctx, "reverse", "--list"); out != "" {
		t.Errorf("the phone has a way to its agent's machine: %s", out)
	}
	// A real adb server keeps "host:" to itself, so these go straight into the transport.
	for name, allowed := range map[string]bool{
		"shell:true": true, "host:devices": false, "host:transport-any": false, "host-serial:x:features": false, "tcpip:5555": false,
		"tcp:80:127.0.0.1": false, "root:": false, "reboot:bootloader": false,
	} {
		if opens(t, serve, name) != allowed {
			t.Errorf("opening %q: want %v", name, allowed)
		}
	}
}

// opens reports whether the device accepts an OPEN packet.
func opens(t *testing.T, serve func(net.Conn), service string) bool {
	near, far := net.Pipe()
	defer near.Close()
	go serve(far)
	packet := []byte("OPEN")
	for _, word := range []uint32{1, 0, uint32(len(service) + 1), 0, ^binary.LittleEndian.Uint32(packet)} {
		packet = binary.LittleEndian.AppendUint32(packet, word)
	}
	answer := make([]byte, 4)
	if _, err := near.Write(append(packet, service+"\x00"...)); err != nil {
		t.Fatal(err)
	} else if _, err := io.ReadFull(near, answer); err != nil {
		t.Fatal(err)
	}
	return string(answer) == "OKAY"
}
