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

// speakers is the test for a text that may be the toast, error, list or title that a check ascribes its words to.
// Where the app marks those, it has to be one. Where it does not, any text will do that is not plainly something else.
func (k *checker) speakers() func(*layout.Node) bool {
	switch {
	case k.Negated:
	case k.Speaker == grammar.AToast:
		toasts := slices.DeleteFunc(k.All(grammar.Toast), func(n *layout.Node) bool { return n.Role != screen.RoleToast || len(k.TextsIn(n)) == 0 })
		return func(t *layout.Node) bool {
			return slices.ContainsFunc(toasts, func(toast *layout.Node) bool { return toast.Holds(t) }) || len(toasts) == 0 && k.isSpeech(t) && !k.heads(t)
		}
	case k.Speaker == grammar.AnError:
		marksErrors := slices.ContainsFunc(k.Texts, func(n *layout.Node) bool { return n.Available() && k.marked(n, errorClasses) })
		return func(t *layout.Node) bool {
			return k.isError(t) || k.mayBeError(t) || layout.InsideDialog(t) || !marksErrors && (t.Owner == nil || layout.IsPlain(t.Owner) || layout.IsField(t.Owner)) && !k.heads(t)
		}
	case k.Speaker == grammar.AList:
		items := k.CollectionOf("").Items
		return func(t *layout.Node) bool { return k.mayBeInList(t, items) }
	case k.Speaker == grammar.ATitle:
		return func(t *layout.Node) bool {
			return k.heads(t) || k.IsTitle(t) || t.Bounds.Bottom < k.Bounds.Bottom/4 && k.ItemOf(t) == nil
		}
	case k.Speaker == grammar.ADialogsTitle:
		title := k.dialogTitle()
		return func(t *layout.Node) bool { return t == title }
	}
	return func(*layout.Node) bool { return true }
}

// heads is true of a text that the app marks as a heading or as its title.
func (k *checker) heads(t *layout.Node) bool { return t.Role == screen.RoleHeading || k.InTitleBar(t) }

// mayBeInList is also true of what stands among the main list's items or right after them, such as "No more results".
func (k *checker) mayBeInList(t *layout.Node, items []*layout.Node) bool {
	switch {
	case k.ItemOf(t) != nil || layout.InRow(t) || t.Role == screen.RoleHeading:
		return true
	case len(items) < 2:
		return !layout.IsField(t) // a list of one may not be known for a list, and an empty one may say so
	}
	return t.Owner == nil && (items[0].Parent.Holds(t) || t.Index > items[0].Index && t.Index < items[len(items)-1].Index)
}

func (k *checker) dialogTitle() *layout.Node {
	unmarked := k.MayHideDialog()
	for _, t := range k.Texts {
		if t.Available() && t.Owner == nil && t.Role != screen.RoleDialog && t.Role != screen.RoleImage && (unmarked || layout.InsideDialog(t)) {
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
