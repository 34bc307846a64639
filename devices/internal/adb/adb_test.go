package adb

import (
	"flag"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tapfarm/internal/base/fault"
)

func TestEveryStateIsListed(t *testing.T) {
	list, err := parseList(`R58M1                  device usb:1-1 product:a54x model:SM_A546B device:a54x transport_id:1
ZY22                   unauthorized usb:1-2 transport_id:2
emulator-5554          offline transport_id:3
0A1B                   no permissions (user in plugdev group; are your udev rules wrong?); see [http://developer.android.com/tools/device.html] usb:1-3 transport_id:4
adb-28A (2)._adb-tls-connect._tcp device product:panther model:Pixel_7 device:panther transport_id:5
(no serial number)     recovery usb:1-4
`)
	want := []Listed{
		{"R58M1", "device", "SM A546B", "a54x"}, {"ZY22", "unauthorized", "", ""}, {"emulator-5554", "offline", "", ""}, {"0A1B", "no permissions", "", ""},
		{"adb-28A (2)._adb-tls-connect._tcp", "device", "Pixel 7", "panther"}, {"(no serial number)", "recovery", "", ""},
	}
	if err != nil || !slices.Equal(list, want) {
		t.Errorf("got %q, %v", list, err)
	}
	if list, err := parseList("A hibernating\nB device\n"); len(list) != 1 || err == nil {
		t.Errorf("a line that is not understood must be reported and hide no other: %v, %v", list, err)
	}
}

func TestTheServerIsFoundAsAdbFindsIt(t *testing.T) {
	for env, want := range map[[2]string]string{
		{"", ""}: "127.0.0.1:5037", {"6000", ""}: "127.0.0.1:6000", {"6000", "tcp:7000"}: "127.0.0.1:7000",
		{"", "tcp:localhost:7000"}: "127.0.0.1:7000", {"", "tcp:[::1]:7000"}: "[::1]:7000", {"", "tcp:lab.example:5037"}: "lab.example:5037",
		{"70000", ""}: "", {"abc", ""}: "", {"", "localfilesystem:/tmp/adb"}: "", {"", "tcp:lab.example"}: "",
	} {
		client, err := FromEnvironment(func(name string) string {
			return map[string]string{"ANDROID_ADB_SERVER_PORT": env[0], "ADB_SERVER_SOCKET": env[1]}[name]
		})
		if want == "" && fault.Code(err) != fault.ExitRefused || want != "" && client.Address() != want {
			t.Errorf("%q: got %s, %v", env, client.Address(), err)
		}
	}
}

func TestQuotedWordsSurviveARealShell(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	word := rapid.StringOf(rapid.RuneFrom([]rune("a= '\"\\$`;&|<>()*?[]{}~#!\n\té-")))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 4).Draw(t, "words")
		out, err := exec.Command("sh", "-c", Quote(append([]string{"printf", `%s\0`}, words...)...)).Output()
		if want := strings.Join(words, "\x00") + "\x00"; string(out) != want {
			t.Fatalf("got %q, want %q: %v", out, want, err)
		}
	})
}

func FuzzServerAnswers(f *testing.F) {
	f.Add("A device model:B\n")
	f.Add("\x01\x02\x00\x00\x00hi\x03\x01\x00\x00\x00\x00")
	f.Fuzz(func(t *testing.T, answer string) {
		list, _ := parseList(answer)
		if slices.ContainsFunc(list, func(l Listed) bool { return l.Serial == "" }) {
			t.Errorf("a device with no serial: %q", list)
		}
		var out strings.Builder
		if _, _ = readFrames(strings.NewReader(answer), &out, &out); out.Len() > len(answer) {
			t.Error("more came out than went in")
		}
	})
}
