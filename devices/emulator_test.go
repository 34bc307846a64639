//go:build unix

package devices_test

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/testkit/testrig"
)

// console answers as an emulator's does: OK after its greeting and after each command, or KO.
func console(t *testing.T, heard chan<- string) (port int) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprint(conn, "Android Console: Authentication required\r\nOK\r\n")
			for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != "quit"; {
				answer := "OK\r\n"
				if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "finger") {
					if heard <- line; len(heard) > 2 {
						answer = "KO: unknown command, try 'help'\r\n"
					}
				}
				fmt.Fprint(conn, answer)
			}
			conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func TestAnEmulatorsFingerprintSensor(t *testing.T) {
	rig, heard, home := testrig.Android(t, site(t)), make(chan string, 3), t.TempDir()
	write(t, home+"/.emulator_console_auth_token", "token")
	manager := devices.NewManager(options(t, append(rig.Env, "HOME="+home)...))
	phone := acquire(t, manager, devices.Selector{ID: rig.Phones[0].Serial})
	unsupported(t, phone.TouchSensor(t.Context(), true), "use a fingerprint")
	check(t, phone.Release(t.Context()))

	port := console(t, heard)
	_, adbPort, _ := strings.Cut(rig.Phones[0].Serial, ":")
	serial := fmt.Sprint("emulator-", port)
	must(rig.ADB(t.Context(), "disconnect"))
	must(rig.ADB(t.Context(), "connect", fmt.Sprintf("emu:%d,%s", port, adbPort)))
	must(rig.ADB(t.Context(), "-s", serial, "wait-for-device"))
	emulator := acquire(t, manager, devices.Selector{ID: serial})
	check(t, emulator.TouchSensor(t.Context(), true))
	check(t, emulator.TouchSensor(t.Context(), false))
	fails(t, emulator.TouchSensor(t.Context(), true), "KO: unknown command")
	if got := <-heard + ", " + <-heard; got != "finger touch 1, finger touch 9999" {
		t.Errorf("the console heard %s", got)
	}
}
