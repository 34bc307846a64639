// Package manual_test checks that the manual's links resolve, and that its lists are complete.
package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/results/report"
)

const docs = "../../docs/"

var (
	fenced   = regexp.MustCompile("(?s)```.*?```")
	link     = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`) // within the repository
	heading  = regexp.MustCompile(`(?m)^#+ (.*)`)
	unlisted = regexp.MustCompile(`[^\pL\pN _-]`) // what GitHub leaves out of a heading's anchor
)

func TestLinksResolve(t *testing.T) {
	for _, page := range slices.Concat(pages(t, docs+"*.md"), pages(t, "../../*.md")) {
		for _, found := range link.FindAllStringSubmatch(prose(t, page), -1) {
			target, anchor := page, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := prose(t, "../../README.md")
	for _, page := range pages(t, docs+"*.md") {
		if !strings.Contains(readme, "](docs/"+filepath.Base(page)+") |") {
			t.Errorf("the README's table of pages lacks %s", page)
		}
	}
}

func TestEveryCategoryOfFailureIsExplained(t *testing.T) {
	sections := anchors(prose(t, docs+"failures.md"))
	for category := range report.Advice {
		if !slices.Contains(sections, string(category)) {
			t.Errorf("failures.md has no section on %s", category)
		}
	}
}

func pages(t *testing.T, pattern string) []string {
	found, _ := filepath.Glob(pattern)
	if len(found) == 0 {
		t.Fatalf("no page is called %s", pattern)
	}
	return found
}

func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fenced.ReplaceAllString(string(text), "")
}

func anchors(text string) (all []string) {
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		all = append(all, strings.ReplaceAll(unlisted.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}
