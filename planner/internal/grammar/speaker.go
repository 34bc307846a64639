package grammar

import "slices"

// Speaker is the sort of text that a check ascribes words to, as in "the toast says Saved".
type Speaker uint8

// The speakers.
const (
	AnyText Speaker = iota
	AToast
	AnError
	AList
	ATitle
	ADialogsTitle
)

var speakerNames = lexiconOf(map[Speaker]string{
	AToast:        "toast, snackbar, snack bar, toast message, toast notification, success toast, confirmation toast",
	AnError:       "error, error message, error text, validation error, validation message",
	AList:         "list, results, search results, results list, result list",
	ATitle:        "title, heading, header, screen title, page heading, main heading",
	ADialogsTitle: "dialog title, dialog heading, modal title, popup title, alert title, sheet title, title of the dialog, title of the modal, title of the popup",
})

func speakerOf(subject tokens) Speaker {
	if len(subject) < 2 || !articles[subject[0].word] || slices.ContainsFunc(subject, func(t token) bool { return t.quoted }) {
		return AnyText
	}
	speaker, _ := speakerNames.lookup(subject[1:])
	return speaker
}
