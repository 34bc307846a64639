// Package planted holds apps that can be served with bugs or without, to measure what exploring finds.
package planted

import (
	"embed"
	"net/http"
	"slices"

	"tapfarm/examples/shop"
)

//go:embed *.html
var pages embed.FS

// App is one app, with a goal to explore it by.
type App struct {
	Name, Goal string
	Bugs       []Bug
	// Serve makes a fresh copy with those of the Bugs that keep accepts.
	Serve func(keep func(Bug) bool) (http.Handler, error)
}

// Apps are built in different ways, and hold the same kinds of bug in different shapes.
var Apps = []App{Shop, Clinic, Board}

// Bug is one planted fault.
type Bug struct {
	// Kind is the kind of finding that reports it, and Mention is a text that the finding must hold.
	Kind, Mention string
	// OnPhone means that a phone's screen or log shows it too.
	OnPhone bool
	edits   []shop.Edit
}

// All keeps every bug.
func All(Bug) bool { return true }

// None gives the sound app.
func None(Bug) bool { return false }

// switches tells whether a bug of some kind is kept.
func switches(bugs []Bug, keep func(Bug) bool) func(kind string) bool {
	return func(kind string) bool {
		return slices.ContainsFunc(bugs, func(bug Bug) bool { return bug.Kind == kind && keep(bug) })
	}
}
