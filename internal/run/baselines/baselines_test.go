package baselines

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/internal/step/picture"
)

const home = Folder + "/android-1080x2400/home.png"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestANameStaysInItsFolder(t *testing.T) {
	for _, name := range []string{"", "..", "../a", "a/../../b", "/a", `a\b`, "c:a", "a//b", "a/", ".git/x", "a./b", "a\n", "a\x00", "[secret:X]", strings.Repeat("a", 101)} {
		if file, err := FileName(name); err == nil {
			t.Errorf("%q is accepted as %q", name, file)
		}
	}
	for name, want := range map[string]string{"Cart/Empty.PNG": "cart/empty.png", "v1.2 dark": "v1.2 dark.png", "Cafe\u0301": "café.png", "結帳": "結帳.png"} {
		if file, err := FileName(name); file != want {
			t.Errorf("%q gives %q, %v", name, file, err)
		}
	}
	store, outside := Store{t.TempDir()}, t.TempDir()
	must(t, os.MkdirAll(store.dir(), 0o755))
	must(t, os.WriteFile(filepath.Join(outside, "home.png"), []byte("private"), 0o644))
	must(t, os.Symlink(outside, filepath.Join(store.dir(), "android-1080x2400")))
	for _, path := range []string{home, "tapfarm.config.yaml", Folder + "/ios-1x1/../../../a.png", Folder + "/../a.png"} {
		if png, err := store.Read(path); err == nil || store.Write(path, []byte("x")) == nil {
			t.Errorf("%s was read (%q) or written", path, png)
		}
	}
}

func TestFindTakesATemplateForAnyText(t *testing.T) {
	store := Store{t.TempDir()}
	for _, file := range []string{"android-1x1/cart-de.png", "ios-1x1/cart-fr.png", "ios-1x1/cart.png", "ios-1x1/homework.png", "ios-1x1/home.png"} {
		must(t, store.Write(Folder+"/"+file, []byte("x")))
	}
	var got []string
	for _, found := range store.Find("Cart-{{env:LANG}}", "home") {
		got = append(got, strings.TrimPrefix(found.Path, Folder+"/"))
	}
	if want := []string{"android-1x1/cart-de.png", "ios-1x1/cart-fr.png", "ios-1x1/home.png"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// runWith is a run that has a test for each shade, whose picture of home has that status.
func runWith(t *testing.T, status result.PictureStatus, shades ...uint8) (Review, *result.Run) {
	dir, run := t.TempDir(), &result.Run{ID: "0001", Verdict: result.Passed}
	for i, shade := range shades {
		png, err := picture.New(image.NewUniform(color.Gray{Y: shade}), image.Rect(0, 0, 9, 9), picture.Notes{}).Encode()
		must(t, err)
		name := string(rune('a'+i)) + ".png"
		must(t, os.WriteFile(filepath.Join(dir, name), png, 0o644))
		run.Tests = append(run.Tests, result.Test{Verdict: result.Passed, Steps: []result.Step{{Pictures: []result.Picture{{Baseline: home, Status: status, After: name}}}}})
	}
	return Review{Store: Store{t.TempDir()}, State: t.TempDir(), RunDir: func(string) string { return dir }}, run
}

func TestAPictureWaitsOnlyWhileItsBaselineIsAsItWas(t *testing.T) {
	review, run := runWith(t, result.PictureMissing, 0)
	must(t, review.Note(run))
	if pending, _ := review.List(); len(pending) != 1 {
		t.Fatalf("%d wait", len(pending))
	}
	must(t, review.Write(home, []byte("from a teammate")))
	if pending, _ := review.List(); len(pending) != 0 {
		t.Errorf("%d wait", len(pending))
	}
}

func TestTasksThatWriteOneNameHaveToAgree(t *testing.T) {
	review, run := runWith(t, result.PictureWritten, 0, 0, 200)
	review.BringHome(run)
	if verdicts := []result.Verdict{run.Tests[0].Verdict, run.Tests[1].Verdict, run.Tests[2].Verdict, run.Verdict}; !slices.Equal(verdicts, []result.Verdict{result.Passed, result.Passed, result.Failed, result.Failed}) {
		t.Errorf("the verdicts are %v", verdicts)
	}
	first, _ := os.ReadFile(filepath.Join(review.RunDir(""), "a.png"))
	if png, err := review.Read(home); err != nil || !slices.Equal(png, first) {
		t.Errorf("the baseline is not the first picture: %v", err)
	}
}
