package layout

import (
	"regexp"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// barLabels stand where a title would, and are buttons whether or not the tree says so.
var barLabels = words.Set("back cancel close done edit next save skip hamburger menu add ok notnow")

var headerWords = words.Set("header heading")

var titleWords = words.Set("title")

var pageWords = words.Set("page screen route")

var onOrOff = words.Set("on off")

var tabWords = words.Set("tab tabs nav navigation")

var rowWords = words.Set("card item row tile product result entry")

// cardClass finds a card by its own class or id, and not by those of its parts, such as "card-header".
var cardClass = regexp.MustCompile(`(?i)card(?:view|-root)? `)

// wheelClass finds the column of a picker that a page draws.
var wheelClass = regexp.MustCompile(`(?i)picker[\w-]*?[-_](?:column|col|group|list)(?:\.|$)|[._-](?:wheel|roller)\b`)

var drawerWords = words.Set("menu drawer sidebar sidenav offcanvas")

var navigationWords = words.Set("nav navbar menu pagination breadcrumb filters tabs sidebar")

var stepSigns = words.Set("+ - increase decrease add delete")

var strictRoles = map[grammar.Noun]screen.Role{
	grammar.Switch: screen.RoleSwitch, grammar.Checkbox: screen.RoleCheckbox, grammar.Radio: screen.RoleRadio,
	grammar.Tab: screen.RoleTab, grammar.Option: screen.RoleOption, grammar.Link: screen.RoleLink,
}

// containerWords are the words of an id, class or tag that say what a container is.
var containerWords = map[grammar.Noun]map[string]bool{
	grammar.Menu:      words.Set("menu drawer sidebar nav navigation aside sidenav offcanvas"),
	grammar.TopBar:    words.Set("toolbar header navbar topbar appbar bar"),
	grammar.BottomBar: words.Set("footer bottom tabbar dock hotseat"),
	grammar.List:      words.Set("table grid results"),
	grammar.Section:   words.Set("form"),
	grammar.Toast:     words.Set("toast snackbar banner alert"),
}
