package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// site is one redesign: the elements of the new page, and some of the old one's with their answers.
type site struct {
	Site  string
	New   []*node
	Cases []struct {
		Old    *node
		Answer int
	}
}

type node struct {
	Tag, ID, Name, Class, Href, Alt, Type, Title, Placeholder, Text, XPath string

	Value               any
	X, Y, Width, Height float64
	VisibleText         string `json:"visible_text"`
	IsButton            string `json:"is_button"`
	Around              string `json:"neighbor_text"`
	Above               string `json:"neighbor_text_above"`
	Below               string `json:"neighbor_text_below"`
	Left                string `json:"neighbor_text_left"`
	Right               string `json:"neighbor_text_right"`

	// control is the XPath of the link or button that the node is or lies in, if any.
	control string
}

func readSites(path string) ([]site, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var sites []site
	for decoder := json.NewDecoder(file); ; {
		var next site
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return sites, nil
		} else if err != nil {
			return nil, err
		}
		for _, n := range next.New {
			n.control = linkOrButton.FindString(n.XPath)
		}
		sites = append(sites, next)
	}
}

func (n *node) shown() string {
	value := ""
	if n.Tag == "INPUT" {
		value, _ = n.Value.(string)
	}
	return strings.Join(strings.Fields(cmp.Or(n.VisibleText, n.Text, value)), " ")
}

var linkOrButton = regexp.MustCompile(`^.*/(a|button)\[\d+\]`)

// sameControl reports whether two nodes are one thing to a finger: they are parts of one
// link or button, or one wraps the other closely and adds no text, as a list item does its link.
func sameControl(a, b *node) bool {
	if a.control != "" && a.control == b.control {
		return true
	}
	if len(a.XPath) > len(b.XPath) {
		a, b = b, a
	}
	between, nested := strings.CutPrefix(b.XPath, a.XPath+"/")
	return a == b || nested && strings.Count(between, "/") < 3 && strings.EqualFold(a.shown(), b.shown())
}

// toScreen rebuilds a page's tree from its XPaths.
func toScreen(nodes []*node) (*screen.Screen, map[*screen.Element]*node) {
	root := &screen.Element{Role: screen.RoleGroup}
	byPath := map[string]*screen.Element{"": root}
	var at func(path string) *screen.Element
	at = func(path string) *screen.Element {
		if byPath[path] == nil {
			cut := max(strings.LastIndex(path, "/"), 0)
			tag, _, _ := strings.Cut(path[cut+1:], "[")
			parent := at(path[:cut])
			byPath[path] = &screen.Element{Role: cmp.Or(roles[tag], screen.RoleGroup), Class: tag}
			parent.Children = append(parent.Children, byPath[path])
		}
		return byPath[path]
	}
	origin := map[*screen.Element]*node{}
	for _, n := range nodes {
		origin[at(n.XPath)] = n
		fill(at(n.XPath), n)
	}
	return screen.New(screen.Web, screen.Rect{}, root), origin
}

var roles = map[string]screen.Role{
	"a": screen.RoleLink, "button": screen.RoleButton, "input": screen.RoleField, "select": screen.RoleSelect, "svg": screen.RoleImage,
	"li": screen.RoleRow, "tr": screen.RoleRow, "h1": screen.RoleHeading, "h2": screen.RoleHeading, "h3": screen.RoleHeading,
	"h4": screen.RoleHeading, "h5": screen.RoleHeading,
}

func fill(e *screen.Element, n *node) {
	tag := strings.ToLower(n.Tag)
	e.Role = cmp.Or(roles[tag], screen.RoleText)
	if tag == "input" && (n.IsButton == "yes" || slices.Contains([]string{"submit", "button", "reset"}, n.Type)) {
		e.Role = screen.RoleButton
	}
	e.Name, e.Label, e.Hint = n.shown(), n.Alt, cmp.Or(n.Placeholder, n.Title)
	e.ID, e.Link = cmp.Or(n.ID, n.Name), n.Href
	e.Class = strings.Join(append([]string{tag}, strings.Fields(n.Class)...), ".")
}
