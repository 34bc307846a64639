package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tapfarm/internal/project"
)

const shopping = `@shop
Feature: Shopping
  When it rains, people shop.

  Background:
    Given I open the shop

  @smoke @platform:web
  Scenario: Look
    Then I see "Mugs"
    But I do not see "Sold out"
    When I tap "Mugs"
    * I tap "Back"

  Rule: Paying
    Background:
      Then I see "Cart"

    Scenario Outline: Pay by <way>
      And I tap "<way>"
      Then I see "<said>"

      @slow
      Examples:
        | way  | said   |
        | card | <way>  |
        | cash | a \| b |
`

// outlineOf has a line for each test and step, with "?" before a check.
func outlineOf(tests []*project.Test) string {
	var out strings.Builder
	for _, test := range tests {
		fmt.Fprintln(&out, test.ID, "=", test.Name, test.Tags, test.Platforms)
		for _, step := range test.Steps {
			fmt.Fprintf(&out, "  %s %s%s\n", step.Place(), map[bool]string{true: "? "}[step.Check], step.Text)
		}
	}
	return out.String()
}

func TestAFeatureAsPeopleSaveIt(t *testing.T) {
	const want = `a.feature[Look] = Look [shop smoke platform:web] [web]
  a.feature:6 I open the shop
  a.feature:10 ? I see "Mugs"
  a.feature:11 ? I do not see "Sold out"
  a.feature:12 I tap "Mugs"
  a.feature:13 I tap "Back"
a.feature[Pay by <way> #1] = Pay by card [1] [shop slow] []
  a.feature:6 I open the shop
  a.feature:17 ? I see "Cart"
  a.feature:20 I tap "card"
  a.feature:21 ? I see "<way>"
a.feature[Pay by <way> #2] = Pay by cash [2] [shop slow] []
  a.feature:6 I open the shop
  a.feature:17 ? I see "Cart"
  a.feature:20 I tap "cash"
  a.feature:21 ? I see "a | b"
`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shopping)
	for _, saved := range []string{
		strings.ReplaceAll(shopping, " I ", "\u00a0I\u00a0"), shopping, "\ufeff" + shopping, wide, strings.TrimSpace(shopping), strings.ReplaceAll(shopping, "\n", " \r\n"), strings.ReplaceAll(shopping, "\n", "\r"),
		strings.ReplaceAll(shopping, "\n  ", "\n\t"), strings.ReplaceAll(shopping, "\n  ", "\n\u00a0\u00a0"), strings.ReplaceAll(shopping, "\n  ", "\n\t\u00a0"),
	} {
		tests, err := files{"a.feature": saved}.load(t).LoadTest("a.feature")
		check(t, err)
		equal(t, outlineOf(tests), want)
	}
}

func TestKeywordsOfAnotherLanguage(t *testing.T) {
	tests, err := files{"a.feature": "# language: de\nFunktionalität: F\nSzenario: S\nWenn I tap A\nDann B\nUnd C\nSzenario: S\nWenn I tap D\n"}.load(t).LoadTest("a.feature")
	check(t, err)
	equal(t, outlineOf(tests), "a.feature[S] = S [] []\n  a.feature:4 I tap A\n  a.feature:5 ? B\n  a.feature:6 ? C\na.feature[S (2)] = S [] []\n  a.feature:8 I tap D\n")
}

func TestAFeatureThatCannotBeReadStopsTheRun(t *testing.T) {
	const start = "Feature: F\nScenario: S\n"
	for text, want := range map[string]string{
		"Scenario: S\nGiven a\n":                                 `a.feature:1: "Scenario: S" stands before the feature`,
		start + "Given a\nthen b\n":                              `a.feature:4: "then b" cannot stand here`,
		start + "\ngiven a\nThen b\n":                            `a.feature:4: "given a" would be read as a description`,
		start + "Given: a\n":                                     "a.feature:3: ",
		"Feature: F\nScenario : S\nGiven a\nScenario: T\nThen b": "a.feature:2: ",
		"Feature: F\nGiven a\n":                                  "a.feature:2: ",
		start + "Given a\n| a | b\n| c | d\n":                    `a.feature:4: "b" stands after the row's last |`,
		start + "Given <a>\nExamples:\n| a | b\n| c |\n":         `a.feature:5: "b" stands after`,
		start + "Given a\n| a | b |\n| c |\n":                    "a.feature:5: the row has another number of cells",
		start + "Given a\n\"\"\"\nb\n":                           "ends inside a doc string",
		start + "Given caf\xe9\n":                                "a.feature:3: the file is not UTF-8",
		"# language: xx\n" + start:                               "a.feature:1: Language not supported",
		"@platform:tv\n" + start + "Given a":                     "a.feature:3: platforms must be one of",
		start + "Given " + strings.Repeat("a", 70_000):           "a.feature:3: the line is longer",
		start + strings.Repeat("Given <a>\n", 2000) + "Examples:\n| a |\n" + strings.Repeat("| b |\n", 2000): "passes the limit",
	} {
		_, err := files{"a.feature": text, "b.yaml": "name: b\nsteps: [Tap B]"}.load(t).Discover(project.Selection{})
		refused(t, err, want)
	}
}

func TestTablesAndDocStrings(t *testing.T) {
	for written, want := range map[string]string{
		"When I fill in the form with:\n|Name|Ada|\n|City||\n|Pet|Rex|":                   `Set "Name" to "Ada"; Clear the "City" field; Set "Pet" to "Rex"`,
		"When the user enters\n|field|value|\n|Name|Ada|":                                 `Set "Name" to "Ada"`,
		"When I fill in\n|Name|City|Pet|\n|Ada|Rome|Rex|":                                 `Set "Name" to "Ada"; Set "City" to "Rome"; Set "Pet" to "Rex"`,
		"When I enter\n|username|password|\n|admin|secret|":                               `Set "username" to "admin"; Set "password" to "secret"`,
		"When I enter\n|username|admin|\n|password|secret|":                               `Set "username" to "admin"; Set "password" to "secret"`,
		"When I enter\n|Guests|Nights|\n|2|3|":                                            `Set "Guests" to "2"; Set "Nights" to "3"`,
		"When I enter\n|Size|5\" {{env:UNIT}}|":                                           `Set "Size" to "{{env:TEXT_1}}{{env:UNIT}}"`,
		"When I fill in the form and tap Save\n|Name|Ada|":                                "!a table fills in a form",
		"Given these users exist\n|Name|Ada|":                                             "!a table fills in a form",
		"When I fill in\n|a|b|c|\n|1|2|3|\n|4|5|6|":                                       "!a form's table has",
		"Then I fill in\n|Name|Ada|":                                                      `Set "Name" to "Ada"`, // which is refused as an action
		"Then I should see the following products in the cart:\n|product|\n|Mug|\n|Tent|": `I should see "Mug" in the cart; I should see "Tent" in the cart`,
		"Then this page should not show:\n|Mug|":                                          `this page should not show "Mug"`,
		"Then I should not see:\n|Name|\n|Email|":                                         `I should not see "Name"; I should not see "Email"`,
		"Then the following are shown\n|Mug|Tent|":                                        `"Mug" are shown; "Tent" are shown`,
		"Then the results should be:\n|Mug|\n|Tent|":                                      `Verify only "Mug", "Tent" are shown`,
		"Then I see only these, in this order\n|Mug|\n|Tent|":                             `Verify only "Mug", "Tent" are shown; Verify the order is "Mug", "Tent"`,
		"Then I see\n|Status|Shipped|\n|Total|$5|":                                        `Verify "Status" shows "Shipped"; Verify "Total" shows "$5"`,
		"Then I see\n|Subtotal|Tax|\n|$5|$1|":                                             `Verify "Subtotal" shows "$5"; Verify "Tax" shows "$1"`,
		"Then the cart has\n|Item|Qty|Price|\n|Mug|2|$5|":                                 `Verify the "Mug" row contains "2"; Verify the "Mug" row contains "$5"`,
		"Then I see\n|Ada|Admin|Active|\n|Bo|Guest||":                                     `Verify the "Ada" row contains "Admin"; Verify the "Ada" row contains "Active"; Verify the "Bo" row contains "Guest"`,
		"Then I should not see\n|Mug|$5|\n|Tent|$6|":                                      "!a check that something is not there",
		"When I type the following text into Notes:\n\"\"\"\nMilk and eggs\n\"\"\"":       `I type "Milk and eggs" into Notes`,
		"Then I should see:\n```\nMilk\nEggs\n```":                                        `I should see "{{env:TEXT_1}}"`,
		"Then I do not see \"<nick>\"\nExamples:\n|name|\n|Ada|":                          "!<nick> is not a column",
	} {
		tests, err := files{"a.feature": "Feature: F\nScenario: S\n" + written}.load(t).LoadTest("a.feature")
		check(t, err)
		if why, fails := strings.CutPrefix(want, "!"); !fails {
			equal(t, strings.Join(texts(tests[0].Steps), "; "), want)
		} else if got := tests[0].Steps[0].Fault; !strings.HasPrefix(got, why) {
			t.Errorf("%s: the fault is %q, want %q", written, got, why)
		}
	}
}

func TestSentences(t *testing.T) {
	f := files{
		"shared/login.steps.yaml":  "sentence: [I am logged in as <role>, 'the user \"<role>\" is in']\nparams: {pin: '1'}\nsteps: ['Type {{param:role}}', 'Search for {{param:pin}}']",
		"shared/search.steps.yaml": "sentence: Search for <words>\nsteps: [Tap Find, 'Search for {{param:words}}']",
		"a.yaml":                   "name: a\nsteps:\n- i am  logged in as \"Tom and Jerry\".\n- {step: the user bo is in, with: {pin: 2}}\n- I am logged in as bo and I tap Cart",
		"features/a.feature":       "Feature: F\nScenario: S\nGiven I am logged in as ada\n|pin|\n|3|\n|4|\nThen I am logged in as bo\n",
	}
	test := f.test(t)
	equal(t, texts(test.Steps), []string{"Type Tom and Jerry", "Tap Find", "Search for 1", "Type bo", "Tap Find", "Search for 2", "I am logged in as bo and I tap Cart"})
	equal(t, *test.Steps[5].Origin, project.Origin{Text: "the user bo is in", File: "a.yaml", Line: 4})

	tests, err := f.load(t).LoadTest("features/a.feature")
	check(t, err)
	steps := tests[0].Steps
	equal(t, texts(steps), []string{"Type ada", "Tap Find", "Search for 3", "Type ada", "Tap Find", "Search for 4", "Type bo", "Tap Find", "Search for 1"})
	equal(t, []any{steps[5].Check, steps[5].Origin.Line, steps[6].Check, steps[6].Origin.Keyword, steps[6].File}, []any{false, 3, true, "Then ", "shared/login.steps.yaml"})

	f["other.steps.yaml"] = "sentence: I am logged in as ada\nsteps: [Tap A]"
	_, err = f.load(t).LoadTest("features/a.feature")
	refused(t, err, "features/a.feature:3: two sentences match", "other.steps.yaml:1", "shared/login.steps.yaml:1")
	f["other.steps.yaml"] = "sentence: <anything>\nsteps: [Tap A]"
	_, err = f.load(t).LoadTest("a.yaml")
	refused(t, err, "other.steps.yaml:1: a sentence needs words")
}

func TestChoosingScenarios(t *testing.T) {
	p := files{"a.feature": shopping, "empty.feature": "# nothing yet\n", "b.yaml": "name: B\ntags: [smoke, not slow]\nsteps: [Tap B]"}.load(t)
	for want, selection := range map[string]project.Selection{
		"Look, Pay by card [1], Pay by cash [2], B": {},
		"Look, B":                                {Tags: []string{"@smoke"}},
		"Look":                                   {Tags: []string{"@shop and not (@slow or @wip)"}},
		"B":                                      {Tags: []string{"not slow"}},
		"Pay by card [1], Pay by cash [2]":       {ExcludeTags: []string{"@wip and @slow or @smoke"}},
		"Look, Pay by cash [2]":                  {Paths: []string{"a.feature:9:27"}},
		"Pay by card [1], Pay by cash [2], B":    {Paths: []string{"a.feature:15", "b.yaml"}},
		"Look, Pay by card [1], Pay by cash [2]": {Paths: []string{"a.feature:9", "*.feature"}},
	} {
		tasks, err := p.Discover(selection)
		check(t, err)
		var names []string
		for _, task := range tasks {
			names = append(names, task.Tests[0].Name)
		}
		equal(t, strings.Join(names, ", "), want)
	}
	for _, bad := range []string{"@a and", "(@a", "@a @b", "@a or b", strings.Repeat("not ", 2000) + "@a"} {
		_, err := p.Discover(project.Selection{Tags: []string{bad}})
		refused(t, err, "is not a tag expression")
	}
	_, err := p.Discover(project.Selection{Paths: []string{"a.feature:10"}})
	refused(t, err, "a.feature:10: no scenario starts")
}

func TestRewritingAFeature(t *testing.T) {
	const saved = "\ufeffFeature: F\r\nScenario Outline: S\r\n  When I tap Pay for <item>  \r\n  And I fill in\r\n  | Name | Ada |\r\n  And I tap And\r\nExamples:\r\n| item |\r\n| Mug |"
	p := files{"a.feature": saved}.load(t)
	tests, err := p.LoadTest("a.feature")
	check(t, err)
	steps := tests[0].Steps
	check(t, p.RewriteStep(steps[0], "I tap Pay for Mug", `I tap "Buy" for Mug`))
	check(t, p.RewriteStep(steps[2], "And", "Or"))
	for why, err := range map[string]error{
		"Examples":    p.RewriteStep(steps[0], "I tap Pay for Mug", "I tap Pay for Cup"),
		"a table":     p.RewriteStep(steps[1], steps[1].Text, `Set "Full name" to "Ada"`),
		"has changed": p.RewriteStep(steps[2], "I tap And", "I tap But"),
	} {
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
	}
	now, err := os.ReadFile(filepath.Join(p.Root, "a.feature"))
	check(t, err)
	equal(t, string(now), strings.NewReplacer("Pay", `"Buy"`, "tap And", "tap Or").Replace(saved))
}

func FuzzFeature(f *testing.F) {
	f.Add(shopping)
	f.Add("Feature:\nScenario:\nThen only these in order\n|a|b|\n||2|\nWhen I fill\n|a||\n|||\nAnd x\n\"\"\"\n\"\n\"\"\"\n")
	p := files{"a.steps.yaml": "sentence: x <a>\nsteps: [Tap A]"}.load(f)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := p.ParseTest("a.feature", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "a.feature:") {
			t.Errorf("no file in %v", err)
		}
	})
}
