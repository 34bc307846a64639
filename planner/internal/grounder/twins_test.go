package grounder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tapfarm/appium/source"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// checksPerScreen keeps the test quick. The seed picks which texts of a screen they are about.
const checksPerScreen = 8

// everyScreen is the examples' sketches, and the corpus's real screens where that folder is at hand.
func everyScreen(t *testing.T) map[string]*screen.Screen {
	all := map[string]*screen.Screen{}
	var last *screen.Screen
	for _, e := range examples(t) {
		if e.screen != last {
			all[e.place], last = e.screen, e.screen
		}
	}
	paths, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("TAPFARM_CORPUS"), "../../../../shared/corpus"), "screens", "*.xml"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err == nil {
			all[filepath.Base(path)], err = source.Parse(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// rewritten is a copy of a screen with its texts changed.
func rewritten(s *screen.Screen, change func(string) string) *screen.Screen {
	data, _ := json.Marshal(s)
	var twin screen.Screen
	_ = json.Unmarshal(data, &twin)
	linked := screen.New(s.Platform, s.Bounds, twin.Root)
	linked.Rewrite(change)
	return linked
}

func replaced(s *screen.Screen, old, with string) *screen.Screen {
	return rewritten(s, func(text string) string {
		if normal := words.Normal(text); !words.Has(normal, words.Normal(old)) && !words.Same(normal, words.Normal(old)) {
			return text
		}
		if strings.Count(text, old) == 1 {
			return strings.Replace(text, old, with, 1)
		}
		return "" // the same words, written another way
	})
}

var digit = regexp.MustCompile(`\d`)

// otherAmounts are false twins of a text that holds one quantity.
func otherAmounts(text string) []string {
	q, ok := quantity.One(text)
	if !ok || q.Values[0].Sign() <= 0 || len(q.Values) > 1 {
		return nil
	}
	first := q.Start + digit.FindStringIndex(q.Text)[0]
	twins := []string{text[:first] + "7" + text[first:]}
	if q.Start == 0 {
		twins = append(twins, "-"+text, "−"+text)
	}
	if q.Money() && q.Text == text {
		twins = append(twins, "("+text+")")
	}
	return twins
}

func TestNoFalseTwinOfATrueCheckPasses(t *testing.T) {
	twins := 0
	for name, s := range everyScreen(t) {
		refute := func(kind, step string, on *screen.Screen) {
			if twins++; answer(step, on) == "pass" {
				t.Errorf("%s, %s: %s", name, kind, step)
			}
		}
		texts := slices.DeleteFunc(slices.Clone(s.Elements), func(e *screen.Element) bool {
			return e.Reach != screen.Reachable || !words.Worded(e.Name) || len(e.Name) > 60 || strings.ContainsAny(e.Name, "\"“”\n{")
		})
		var valued [][2]string
		for i := 1; i < len(texts); i++ {
			label, value := texts[i-1].Name, texts[i].Name
			if digit.MatchString(value) && !digit.MatchString(label) && answer(fmt.Sprintf(`Verify "%s" is "%s"`, label, value), s) == "pass" {
				valued = append(valued, [2]string{label, value})
			}
		}
		for i, pair := range valued {
			label, value := pair[0], pair[1]
			step := fmt.Sprintf(`Verify "%s" is "%s"`, label, value)
			refute("negated step", fmt.Sprintf(`Verify "%s" is not "%s"`, label, value), s)
			refute("label removed", step, replaced(s, label, ""))
			refute("label with a word before", step, replaced(s, label, "Previous "+label))
			refute("longer label", step, replaced(s, label, strings.TrimSuffix(label, ":")+" surplus"))
			for _, other := range otherAmounts(value) {
				refute("value "+other, step, replaced(s, value, other))
			}
			if next := valued[(i+1)%len(valued)]; next[0] != label && !strings.Contains(value, next[1]) && !slices.Contains(valued, [2]string{label, next[1]}) {
				refute("a neighbour's value", fmt.Sprintf(`Verify "%s" is "%s"`, label, next[1]), s)
			}
		}
		rand.New(rand.NewPCG(1, uint64(len(texts)))).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		for _, e := range texts[:min(len(texts), checksPerScreen)] {
			step, negated := fmt.Sprintf(`Verify "%s" is visible`, e.Name), fmt.Sprintf(`Verify "%s" is not visible`, e.Name)
			if answer(step, s) != "pass" {
				continue
			}
			refute("negated step", negated, s)
			if len(e.Children) > 0 {
				continue // its name is also spelled by what it holds
			}
			refute("removed", step, replaced(s, e.Name, "…"))
			if denial := replaced(s, e.Name, "cannot get "+e.Name); !words.Negates(words.Stems(words.Normal(e.Name))) {
				refute("negated text", step, denial)
				refute("negated text", negated, denial)
			}
			for _, other := range otherAmounts(e.Name) {
				if !slices.ContainsFunc(s.Elements, func(o *screen.Element) bool {
					return o.Name != e.Name && strings.Contains(o.Name+o.Label+o.Value, e.Name)
				}) {
					refute("text "+other, step, replaced(s, e.Name, other))
				}
			}
		}
	}
	if t.Logf("%d twins", twins); twins < 500 {
		t.Error("too few checks held to derive twins from")
	}
}
