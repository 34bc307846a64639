package testrig

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"tapfarm/internal/base/proc"
	"tapfarm/internal/testkit/simphone"
	"tapfarm/internal/testkit/simphone/android"
)

// Answer is what an overridden shell command gives.
type Answer = android.Answer

// AndroidRig is a real adb server of its own, which sees no USB device and no emulator.
type AndroidRig struct {
	Env    Env // points adb's clients at the server
	Port   string
	SDK    string // the folder for ANDROID_HOME
	Phones []*AndroidPhone
}

// AndroidPhone is a phone on an AndroidRig. Its Serial is its id in adb.
type AndroidPhone struct {
	*android.Device
	rig    *AndroidRig
	socket *simphone.Socket
}

// Android starts a rig whose phones are connected and show their home screens. It ends with the test.
func Android(t T, appURL string, options ...Option) *AndroidRig {
	t.Helper()
	ctx, configs := begin(t, appURL, options)
	rig := startADB(ctx, t)
	for _, config := range configs {
		phone := &AndroidPhone{Device: android.New(config), rig: rig}
		socket, err := simphone.Listen(ctx, "127.0.0.1:0", phone.Serve)
		must(t, err)
		t.Cleanup(socket.Unplug)
		phone.socket, phone.Serial, phone.Unplug = socket, socket.Address, socket.Unplug
		phone.connect(ctx, t)
		rig.Phones = append(rig.Phones, phone)
	}
	return rig
}

func startADB(ctx context.Context, t T) *AndroidRig {
	t.Helper()
	adb, err := exec.LookPath("adb")
	must(t, err)
	adb, err = filepath.EvalSymlinks(adb)
	must(t, err)
	home, err := os.MkdirTemp("", "adb-home-")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	rig := &AndroidRig{Port: freePort(ctx, t), SDK: filepath.Dir(filepath.Dir(adb))}
	rig.Env = Env{"ANDROID_ADB_SERVER_PORT=" + rig.Port}

	cmd := proc.Command(ctx, adb, "-L", "tcp:"+rig.Port, "nodaemon", "server")
	cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "ADB_MDNS=0", "ADB_USB=0", "ADB_EMU=0", "ADB_LOCAL_TRANSPORT_MAX_PORT=0"}
	server, err := proc.Start(cmd)
	must(t, err)
	t.Cleanup(server.Stop)
	await(t, "the adb server", func() bool {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+rig.Port)
		return err == nil && conn.Close() == nil
	})
	return rig
}

// ADB runs the adb program against the rig, and returns all that it printed.
func (r *AndroidRig) ADB(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	out, err := proc.Command(ctx, "adb", append([]string{"-P", r.Port}, args...)...).CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Replug connects a phone again after Unplug.
func (p *AndroidPhone) Replug(t T) {
	t.Helper()
	ctx := context.Background()
	p.socket.Unplug()
	_, _ = p.rig.ADB(ctx, "disconnect", p.Serial) // adb may have dropped it already
	must(t, p.socket.Plug(ctx))
	p.connect(ctx, t)
}

func (p *AndroidPhone) connect(ctx context.Context, t T) {
	t.Helper()
	state := "device"
	if faults := p.Faults(); faults.Offline {
		state = "offline"
	} else if faults.Untrusted {
		state = "unauthorized"
	}
	// `adb connect` waits ten seconds for a phone that does not let it in. It is repeated because the server drops
	// a disconnected phone only a moment later, and until then answers "already connected".
	var connecting sync.Mutex
	await(t, p.Serial+" to be listed as "+state, func() bool {
		list, _ := p.rig.ADB(ctx, "devices")
		if !strings.Contains(list, p.Serial+"\t") && connecting.TryLock() {
			go func() {
				defer connecting.Unlock()
				_, _ = p.rig.ADB(ctx, "connect", p.Serial)
			}()
		}
		return strings.Contains(list, p.Serial+"\t"+state)
	})
}
