package check

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// couldSpeak reports whether a text may be the toast, error, list or title that a check ascribes its words to.
// Where the app marks those, it has to be one. Where it does not, any text will do that is not plainly something else.
func (k *checker) couldSpeak(t *layout.Node) bool {
	heads := t.Role == screen.RoleHeading || k.InTitleBar(t)
	switch {
	case k.Negated:
	case k.Speaker == grammar.AToast:
		toasts := slices.DeleteFunc(k.All(grammar.Toast), func(n *layout.Node) bool { return n.Role != screen.RoleToast || len(k.TextsIn(n)) == 0 })
		return slices.ContainsFunc(toasts, func(toast *layout.Node) bool { return toast.Holds(t) }) || len(toasts) == 0 && k.isSpeech(t) && !heads
	case k.Speaker == grammar.AnError:
		marksErrors := slices.ContainsFunc(k.Texts, func(n *layout.Node) bool { return n.Available() && k.marked(n, errorClasses) })
		return k.isError(t) || k.mayBeError(t) || layout.InsideDialog(t) || !marksErrors && (t.Owner == nil || layout.IsPlain(t.Owner) || layout.IsField(t.Owner)) && !heads
	case k.Speaker == grammar.AList:
		// A list of one may not be known for a list, and an empty one may say so.
		return k.ItemOf(t) != nil || layout.InRow(t) || !layout.IsField(t) && len(k.CollectionOf("").Items) < 2 || t.Role == screen.RoleHeading || t.Owner == nil && k.isInList(t)
	case k.Speaker == grammar.ATitle:
		return heads || k.IsTitle(t) || t.Bounds.Bottom < k.Bounds.Bottom/4 && k.ItemOf(t) == nil
	case k.Speaker == grammar.ADialogsTitle:
		return t == k.dialogTitle()
	}
	return true
}

// isInList is true of what stands among a list's items or right after them, such as a section's title or "No more results".
func (k *checker) isInList(t *layout.Node) bool {
	items := k.CollectionOf("").Items
	return items[0].Parent.Holds(t) || t.Index > items[0].Index && t.Index < items[len(items)-1].Index
}

func (k *checker) dialogTitle() *layout.Node {
	for _, t := range k.Texts {
		if t.Available() && t.Owner == nil && t.Role != screen.RoleDialog && t.Role != screen.RoleImage && (layout.InsideDialog(t) || k.MayHideDialog()) {
			return t
		}
	}
	return nil
}

// isSpeech is false of a control's label. A message may take touches too, as toasts do.
func (k *checker) isSpeech(t *layout.Node) bool {
	if t.Owner == nil {
		return t.Parent == nil || len(k.TextsIn(t.Parent)) > 1 || k.Only(t.Parent, layout.IsToggle) == nil
	}
	return layout.IsPlain(t.Owner) || t.Owner.Role == screen.RoleLink && len(k.TextsIn(t.Owner)) > 1 && k.IsRow(t.Owner) || t.Owner.Role == screen.RoleToast || t.Owner.IDWords(toastWords, k.Web()) && strings.Count(t.Text, " ") > 1
}

var request = regexp.MustCompile(`^(?:please|enter|provide|choose|select|make sure) |(?:^| )(?:must|should|needs? to|has to) be `)

// asks is true of a question or a request. "Please enter a valid email" does not say that the email is valid.
func asks(t *layout.Node) bool {
	return strings.HasSuffix(t.Name, "?") || request.MatchString(t.Text) || offers(t)
}

// offers is true of a control's label that starts with a command. "Add to cart" is no cart.
func offers(t *layout.Node) bool {
	first, _, more := strings.Cut(t.Text, " ")
	return more && t.Owner != nil && (t.Owner.Role == screen.RoleButton || t.Owner.Role == screen.RoleLink) && words.IsCommand(first)
}
