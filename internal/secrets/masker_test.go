package secrets

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/png"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tapfarm/planner/screen"
)

const awkward = `p@ss "w/ö<r>d'&\+%😀?~`

func asJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded[1 : len(encoded)-1])
}

func asXML(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text))
	return out.String()
}

var encoders = map[string]func(string) string{
	"plain": strings.Clone, "query": url.QueryEscape, "path": url.PathEscape, "json": asJSON, "xml": asXML, "html": html.EscapeString,
	"go":            func(s string) string { return strings.Trim(strconv.Quote(s), `"`) },
	"json twice":    func(s string) string { return asJSON(asJSON(s)) },
	"query twice":   func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	"xml in json":   func(s string) string { return asJSON(asXML(s)) },
	"base64":        func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"base64 url":    func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	"base64 in url": func(s string) string { return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(s))) },
}

func TestEveryEncodingIsMasked(t *testing.T) {
	m := NewMasker(map[string]string{"PW": awkward})
	written := []string{`p@ss \"w\/\u00F6<r>d'&\\+%\ud83d\ude00?~`, `p@ss &quot;w/&#246;&lt;r&gt;d&apos;&amp;\+%&#55357;&#56832;?~`}
	for _, encode := range encoders {
		written = append(written, encode(awkward))
	}
	for _, text := range written {
		if got := m.Mask("(" + text + ")"); got != "([secret:PW])" {
			t.Errorf("%s became %s", text, got)
		}
	}
	for _, user := range []string{"ada:", "anna:", "bo:"} {
		header := base64.StdEncoding.EncodeToString([]byte(user + awkward + ":x"))
		if before, after, found := strings.Cut(m.Mask(header), "[secret:PW]"); !found || len(before) > 7 || len(after) > 6 {
			t.Errorf("%s became %s", header, m.Mask(header))
		}
	}
}

func TestEveryLetterCaseIsMasked(t *testing.T) {
	const value = "Große-Éclair ID/7 ж"
	m := NewMasker(map[string]string{"PW": value})
	for _, text := range []string{"große-éclair id/7 ж", "GROSSE-ÉCLAIR ID/7 Ж"} {
		for name, encode := range encoders {
			if got := m.Mask("(" + encode(text) + ")"); got != "([secret:PW])" {
				t.Errorf("%s as %s became %s", text, name, got)
			}
		}
	}
	for _, text := range []string{"gROßE-éCLAIR iD/7 Ж", "GROSSE-ÉCLAİR ID/7 Ж", strings.ToUpper(url.QueryEscape(value))} {
		if got := m.Mask(text); got != "[secret:PW]" {
			t.Errorf("%s became %s", text, got)
		}
	}
	twins := NewMasker(map[string]string{"A": "hunter2", "B": "Hunter2"})
	if got := twins.Mask("hunter2 Hunter2"); got != "[secret:A] [secret:B]" {
		t.Errorf("two secrets that differ by case became %s", got)
	}
}

func TestALongNumberIsMaskedInGroups(t *testing.T) {
	m := NewMasker(map[string]string{"CARD": "4000123456789010", "PIN": "1234"})
	if got := m.Mask("4000 1234-5678 9010, pages 1 2 3 4"); got != "[secret:CARD], pages 1 2 3 4" {
		t.Errorf("got %q", got)
	}
}

func TestBase64IsMaskedAcrossLines(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(awkward))
	if got := NewMasker(map[string]string{"PW": awkward}).Mask("\n" + encoded[:9] + "\r\n" + encoded[9:]); got != "\n[secret:PW]" {
		t.Errorf("got %q", got)
	}
}

func TestASecretSpreadOverFieldsIsMasked(t *testing.T) {
	root := &screen.Element{}
	for _, value := range []string{"Ada", "4", "7", "1", "9", "4"} {
		root.Children = append(root.Children, &screen.Element{Role: screen.RoleField, Value: value})
	}
	s := screen.New(screen.Web, screen.Rect{}, root)
	if NewMasker(map[string]string{"PIN": "4718"}).Screen(s) {
		t.Error("another secret was found")
	}
	shown, got := NewMasker(map[string]string{"PIN": "4719"}).Screen(s), ""
	for _, e := range root.Children {
		got += e.Value
	}
	if want := "Ada" + strings.Repeat("[secret:PIN]", 4) + "4"; !shown || got != want {
		t.Errorf("got %t, %s", shown, got)
	}
}

func TestOverlapsLeaveNothingAndMasksAreKept(t *testing.T) {
	m := NewMasker(map[string]string{"A": "abcd", "B": "cdef", "C": "secret", "D": "abcdxy", "NONE": ""})
	for text, want := range map[string]string{"abcdef": "[secret:A][secret:B]", "abcdxy!": "[secret:D]!", "abc": "abc", "[secret:A]": "[secret:A]"} {
		if got := m.Mask(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestSplitWritesAreMaskedLikeOne(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.StringOfN(rapid.RuneFrom([]rune(`xy\%&é `)), 1, 6, -1)
		first, second := letters.Draw(t, "first"), letters.Draw(t, "second")
		m := NewMasker(map[string]string{"A": first, "B": second})
		parts := rapid.SampledFrom([]string{first, second, asJSON(first), url.QueryEscape(second), "x", "%", "-"})
		text := strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		var out strings.Builder
		w := m.Writer(&out)
		for rest := text; rest != ""; {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			fmt.Fprint(w, rest[:size])
			rest = rest[size:]
		}
		if _ = w.Close(); out.String() != m.Mask(text) || strings.Contains(out.String(), first) || strings.Contains(out.String(), second) {
			t.Fatalf("streamed %q, whole %q", out.String(), m.Mask(text))
		}
	})
}

func TestWriterHoldsBackOnlyWhatMayBeASecret(t *testing.T) {
	var out strings.Builder
	fmt.Fprint(NewMasker(map[string]string{"PW": "hunter2"}).Writer(&out), "a line\nhunt")
	if out.String() != "a line\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestMaskedCopiesDeeply(t *testing.T) {
	type verdict string
	type record struct {
		Verdict verdict
		At      time.Time
		Notes   []string
		Empty   []string
		Extra   map[string]any
		Next    *record
	}
	build := func(text string) *record {
		return &record{"passed", time.Unix(1, 0), []string{text}, []string{}, map[string]any{text: []any{text, 1}}, &record{Notes: []string{text}}}
	}
	original := build("passed")
	masked := Masked(NewMasker(map[string]string{"PW": "passed"}), original)
	if !reflect.DeepEqual(masked, build("[secret:PW]")) || !reflect.DeepEqual(original, build("passed")) {
		t.Errorf("got %+v from %+v", masked, original)
	}
}

func TestBlackOutScalesPointsToPixels(t *testing.T) {
	white := image.NewRGBA(image.Rect(0, 0, 30, 60))
	draw.Draw(white, white.Rect, image.White, image.Point{}, draw.Src)
	var shot bytes.Buffer
	_ = png.Encode(&shot, white)
	data, err := BlackOut(shot.Bytes(), screen.Rect{Right: 10, Bottom: 20}, []screen.Rect{{Left: 2, Top: 4, Right: 50, Bottom: 6}})
	if err != nil {
		t.Fatal(err)
	}
	painted, _ := png.Decode(bytes.NewReader(data))
	for point, black := range map[image.Point]bool{{6, 12}: true, {29, 17}: true, {5, 12}: false, {6, 18}: false} {
		if red, _, _, _ := painted.At(point.X, point.Y).RGBA(); (red == 0) != black {
			t.Errorf("%v: black is %t", point, red == 0)
		}
	}
}

// BenchmarkMask compares the masker with looking for each encoding of each secret in turn.
func BenchmarkMask(b *testing.B) {
	values := map[string]string{}
	var encoded []string
	for i := range 10 {
		values[fmt.Sprint("S", i)] = fmt.Sprintf("%c%d%s", 'a'+2*i, i, awkward)
		for _, encode := range encoders {
			encoded = append(encoded, encode(values[fmt.Sprint("S", i)]))
		}
	}
	m := NewMasker(values)
	texts := []string{"Sign in", "com.example.shop:id/add_to_cart", "Ceramic mug, 350 ml, dishwasher safe. Free delivery on orders over $30.", "$12.50"}
	var ours, naive time.Duration
	for b.Loop() {
		start := time.Now()
		for i := range 1000 {
			m.Mask(texts[i%len(texts)])
		}
		middle := time.Now()
		for i := range 1000 {
			text := texts[i%len(texts)]
			for _, form := range encoded {
				text = strings.ReplaceAll(text, form, "[secret]")
			}
		}
		ours, naive = ours+middle.Sub(start), naive+time.Since(middle)
	}
	b.ReportMetric(float64(naive)/float64(ours), "x-faster-than-ReplaceAll")
}

func TestAReferenceIsLeftWhole(t *testing.T) {
	m := NewMasker(map[string]string{"PASSWORD": "password", "KEY": "secret"})
	if got := m.Mask("{{secret:PASSWORD}} {{totp:KEY}} Password"); got != "{{secret:PASSWORD}} {{totp:KEY}} [secret:PASSWORD]" {
		t.Errorf("got %q", got)
	}
}

func TestASecretSpreadOverTextsIsMaskedAndAKeypadIsNot(t *testing.T) {
	root := &screen.Element{}
	for _, name := range []string{"1", "2", "3", "4", "ab12-", "CD34"} {
		root.Children = append(root.Children, &screen.Element{Role: screen.RoleText, Name: name})
	}
	s := &screen.Screen{Root: root, Elements: root.Children}
	NewMasker(map[string]string{"PIN": "1234", "KEY": "ab12-cd34"}).Screen(s)
	if got := s.Elements[0].Name + s.Elements[4].Name + s.Elements[5].Name; got != "1[secret:KEY][secret:KEY]" {
		t.Errorf("got %q", got)
	}
}

func TestASecretWithAFigureCutOffIsMaskedWhole(t *testing.T) {
	card := &screen.Element{Role: screen.RoleText, Name: "4111 2222 3333 [cut off]", Label: "4111 2222 3333 4444"}
	s := screen.New(screen.Web, screen.Rect{}, &screen.Element{Children: []*screen.Element{card}})
	if !NewMasker(map[string]string{"CARD": "4111 2222 3333 4444"}).Screen(s) || card.Name != "[secret:CARD]" {
		t.Errorf("the text is %q", card.Name)
	}
}
