package heal

import (
	"fmt"
	"strings"
	"testing"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/sketch"
)

func page(text string) *identity.Page {
	return identity.NewPage(sketch.Screen(text))
}

// accept stores the element with the id "it" as a first pass would.
func accept(t testing.TB, text string) Target {
	p := page(text)
	for _, e := range p.Screen.Elements {
		if e.ID == "it" {
			seen := p.Describe(p.UnitsOf(e)[0])
			return Target{Accepted: seen.Identity, Called: seen.Title(), Not: Lookalikes(p, seen, seen.Title())}
		}
	}
	t.Fatalf("no #it in %s", text)
	return Target{}
}

// The same id and the same neighbours are all that could tempt a healer.
func inPlace(role, name string) string {
	return fmt.Sprintf("heading 'Step two' text 'Above' %s '%s' #it text 'Below'", role, name)
}

func TestRenamesInPlace(t *testing.T) {
	for _, group := range []struct {
		role   string
		heals  bool
		titles string
	}{
		{"button", true, `Sign in>Log in|Add to cart>Add to basket|Place order>Place your order|Place order>Complete purchase|Save>Save changes|
			Checkout>Proceed to checkout|Continue>Next|Send>Send message|Apply coupon>Apply|Add task>Add new task|Delete>Remove|Cart>View bag|
			Pay $20>Pay $20 now|Create account>Sign up|Search>Find|Continue>Continue to payment|Add to cart>Add item to cart|Search>🔍|Delete>🗑|
			Download statement>Download statemnt|Export>Export (CSV)|Add payee>+ New payee|Review transfer>Review|Save>Save and continue|Cart>Bag (2)|
			Clear filters>Reset filters|Continue>Continue to shipping|Submit>Submit form|Email me a receipt>Send me a receipt by email|Skip>Not now`},
		{"field", true, `Email>Email address|Email>Your e-mail|Name>Full name|Search>Search products|Zip code>Postal code|Phone>Mobile number|Coupon code>Promo code|
			Project>Project name|Amount>Amount (USD) *`},
		{"button", false, `Place order>Cancel order|Place order>Review order|Save>Delete|Save>Save as draft|Save>Save and exit|Save>Do not save|
			Delete>Delete all|Delete>Delete account|Delete all>Delete|Sign in>Sign up|Sign in>Sign out|Sign in>Sign in with Google|Pay now>Pay later|
			Pay $20>Pay $200|Buy 1>Buy 10|Add to cart>Add to wishlist|Add to cart>Remove from cart|Add to cart>View cart|View cart>Empty cart|
			Subscribe>Unsubscribe|Follow>Following|Continue>Continue shopping|Continue>Continue as guest|Next>Back|Accept>Decline|Show details>Show reviews|
			Move to savings>Move from savings|Save>🗑|+>-|Checkout>Check in|Submit>Reset|Apply>Clear|Send>Send to everyone|Publish>Preview|
			Contact>Contract|Export CSV>Export PDF|Save draft>Submit draft|Apply coupon>Save coupon|Select plan>View plan|Report>View report|Like>Bookmark|
			Export>Export settings|Cancel>Cancel order|Cancel order>Cancel|USD to EUR>EUR to USD|Price ↑>Price ↓|Continue>Continue editing|Delete>Delete (3)|
			Start a claim>Track a claim`},
		{"field", false, `Email>Phone|Email>Backup email|Email address>Address|Password>Confirm password|Password>New password|First name>Last name|
			Name>Company name|Name>Username|Billing address>Shipping address|From>To|Date from>Date to|Card number>Phone number|Address line 1>Address line 2|
			Recipient>Recipient email|Amount>Tip amount|Country>Country code|From account>To account`},
	} {
		for pair := range strings.SplitSeq(group.titles, "|") {
			was, now, _ := strings.Cut(strings.TrimSpace(pair), ">")
			if found, healed := accept(t, inPlace(group.role, was)).Find(page(inPlace(group.role, now))); healed != group.heals {
				t.Errorf("%s %q to %q: healed is %v (%s)", group.role, was, now, healed, found.Objection)
			}
		}
	}
}

func TestChangesOfPlaceAndShape(t *testing.T) {
	const (
		list    = "list (row (text 'Mug' text '$4' button 'Remove' #it) row (text 'Cap' text '$4' button 'Remove'))"
		flat    = "text 'Mug' button 'Remove' #it text 'Cap' button 'Remove'"
		twice   = "group .nav (link 'Sign in' /login) heading 'Welcome' field 'Email' button 'Sign in' #it"
		address = "group .section (heading 'Billing' field 'Street' #it) group .div (heading 'Delivery' field 'Street')"
	)
	for name, c := range map[string]struct{ was, now, want string }{
		"tag, id and place change": {"button 'Sign in' #it text 'Help'", "text 'Help' group (link 'Log in' #other)", `link "Log in"`},
		"label moves into a child": {"button 'Save' #it", "button #x (image text 'Save')", `button "Save"`},
		"label becomes an icon":    {"button 'Search' #it text 'Help'", "button #it (image .i.fa.fa-search) text 'Help'", `button "it"`},
		"rows reorder and rename":  {list, "list (row (text 'Cap' button 'Delete') row (text '$5' text 'Mug' button 'Delete'))", `button "Delete" in "Mug"`},
		"one of two renames":       {twice, strings.Replace(twice, "button 'Sign in'", "button 'Log in'", 1), `button "Log in"`},
		"the form explains a word": {
			"heading 'Pay' field 'Amount' #it button 'Send transfer'", "heading 'Pay' field 'Transfer amount' #it button 'Send transfer'", `field "Transfer amount"`,
		},
		"rows name what they are":   {"heading 'Goods' " + list, "heading 'Goods' " + strings.ReplaceAll(list, "Remove", "Remove good"), `button "Remove good" in "Mug"`},
		"a symbol's label changes":  {"button '🔔' label='Alerts' #it", "button '🔔' label='Mute alerts' #it", ""},
		"a link's object changes":   {"link 'Contact support' /contact #it", "link 'Contact sales' /contact #it", ""},
		"a link narrows":            {"link 'Orders' /orders #it", "link 'Refunded orders' /orders #it", ""},
		"an icon of something else": {"button 'Search' #it text 'Help'", "button #it (image .i.fa.fa-trash) text 'Help'", ""},
		"a blank in its place":      {"button 'Search' #it text 'Help'", "button #it text 'Help'", ""},
		"its row loses it":          {list, "list (row (text 'Mug' text '$4') row (text 'Cap' text '$4' button 'Remove' #it))", ""},
		"its row goes":              {list, "list (row (text 'Cap' text '$4' button 'Remove' #it))", ""},
		"its flat row loses it":     {flat, "text 'Mug' text 'Cap' button 'Remove' #it", ""},
		"its namesake is left":      {twice, "group .nav (link 'Sign in' /login) heading 'Welcome' field 'Email'", ""},
		"its heading is left":       {"heading 'Sign in' button 'Sign in' #it", "heading 'Sign in'", ""},
		"a kin button is left":      {"text 'Above' button 'Save' #it button 'Apply' text 'Below'", "text 'Above' button 'Apply' text 'Below'", ""},
		"the other section's field": {address, strings.Replace(address, "field 'Street' #it", "", 1), ""},
		"a field becomes a button":  {"field 'Search' #it", "button 'Search' #it", ""},
		"two fit":                   {"button 'Sign in' #it", "button 'Log in' button 'Login'", ""},
		"kin on another screen":     {"heading 'Profile' button 'Save' #it", "heading 'Filters' button 'Apply'", ""},
	} {
		found, healed := accept(t, c.was).Find(page(c.now))
		if healed != (c.want != "") || healed && found.String() != c.want {
			t.Errorf("%s: healed is %v with %s (%s)", name, healed, found.Identity, found.Objection)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, rows := range []int{125, 1250} {
		var list strings.Builder
		for i := range rows {
			fmt.Fprintf(&list, "row (text 'Item %d' text 'In stock' button 'Delete') ", i)
		}
		target := accept(b, "list (row (text 'Item 7' button 'Remove' #it) row (text 'Item 8' button 'Remove'))")
		p := page("list (" + list.String() + ")")
		b.Run(fmt.Sprint(len(p.Screen.Elements), " elements"), func(b *testing.B) {
			for b.Loop() {
				if _, healed := target.Find(p); !healed {
					b.Fatal("not healed")
				}
			}
		})
	}
}
