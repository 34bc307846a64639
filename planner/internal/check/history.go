package check

import (
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// mostRemembered bounds the elements of the screens that a History keeps: about two hundred screens of a phone.
const mostRemembered = 50_000

// History is what has happened so far in one attempt at a test. The zero value is ready for use.
type History struct {
	screens  []pastScreen
	elements int
	serial   int
	// searched says, for each check, the last screen that was searched for its subject, and whether any had it.
	searched map[string]search

	typed   []string
	actions int
	// proofs holds the logged request on which each check last passed.
	proofs map[string]proof
}

type pastScreen struct {
	*screen.Screen
	digest uint64
	serial int
}

type search struct {
	upTo  int
	found bool
}

type proof struct{ entry, actions int }

// Saw takes note of a screen.
func (h *History) Saw(s *screen.Screen) {
	digest := s.Digest()
	if slices.ContainsFunc(h.screens, func(past pastScreen) bool { return past.digest == digest }) {
		return
	}
	kept := *s
	kept.Source = nil
	h.serial++
	h.screens, h.elements = append(h.screens, pastScreen{&kept, digest, h.serial}), h.elements+len(s.Elements)
	for h.elements > mostRemembered && len(h.screens) > 2 {
		h.elements -= len(h.screens[0].Elements)
		h.screens = slices.Delete(h.screens, 0, 1)
	}
}

// Did takes note of an action.
func (h *History) Did(action screen.Action) {
	h.actions++
	text := ""
	switch a := action.(type) {
	case screen.Type:
		text = a.Text
	case screen.Copy:
		text = a.Text
	}
	if text = lettersOf(text); text != "" && !slices.Contains(h.typed, text) {
		h.typed = append(h.typed, text)
	}
}

// ever reports whether an earlier screen had what a check is about. Each screen is searched once for each check.
func (h *History) ever(check string, has func(*screen.Screen) bool) bool {
	known := h.searched[check]
	for _, past := range slices.Backward(h.screens) {
		if known.found || past.serial <= known.upTo {
			break
		}
		known.found = has(past.Screen)
	}
	if h.searched == nil {
		h.searched = map[string]search{}
	}
	h.searched[check] = search{h.serial, known.found}
	return known.found
}

// isOwnInput reports whether n is a field that holds what the test typed, perhaps formatted or cut short.
func (h *History) isOwnInput(n *layout.Node) bool {
	if !layout.IsField(n) || n.Value == "" {
		return false
	}
	value := lettersOf(n.Value)
	return value != "" && slices.ContainsFunc(h.typed, func(typed string) bool { return strings.Contains(value, typed) || strings.HasPrefix(typed, value) })
}

// spent is how many entries of the log a check has used up. A request proves one action, and not its repetition.
func (h *History) spent(check string) int {
	if last, ok := h.proofs[check]; ok && last.actions < h.actions {
		return last.entry + 1
	}
	return 0
}

func (h *History) spend(check string, entry int) {
	if h.proofs == nil {
		h.proofs = map[string]proof{}
	}
	if last, ok := h.proofs[check]; !ok || last.entry != entry {
		h.proofs[check] = proof{entry, h.actions}
	}
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
