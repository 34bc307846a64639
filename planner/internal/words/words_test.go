package words

import (
	"slices"
	"testing"
)

func TestNormal(t *testing.T) {
	for text, want := range map[string]string{
		"  Don’t  ALLOW! ": "dont allow", "Wi‑Fi": "wi fi", "2:20\u202fPM": "2:20 pm", "$29.99.": "$ 29.99", "Terms & Conditions": "terms and conditions",
		"-5 °C": "-5 ° c", "-$5": "- $ 5", "3-4": "3 4", "−": "-", "\uec84, Home": "home", "日付と時刻": "日 付 と 時 刻", "Cafe\u0301": "café", "ＯＫ": "ok", "⚙️": "⚙",
	} {
		if got := Normal(text); got != want {
			t.Errorf("Normal(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWholeWordsAndNumbers(t *testing.T) {
	for _, c := range []struct {
		text, part string
		want       bool
	}{
		{"168 hours", "16", false}, {"$29.99", "29", false}, {"-5", "5", false}, {"Inactive", "active", false},
		{"Not connected", "connected", false}, {"Battery: 27%", "27%", true}, {"1,200 items", "200 items", false},
	} {
		if got := Has(Normal(c.text), Normal(c.part)) && !Denies(c.text, Normal(c.part)); got != c.want {
			t.Errorf("%q says %q: %v", c.text, c.part, got)
		}
	}
	if !Same("wi fi", "wifi") || Same("1 2", "12") {
		t.Error("words may be run together, and numbers may not")
	}
}

func TestIdentifiers(t *testing.T) {
	for got, want := range map[string]string{
		OfID("dev.app:id/btn_zoom_in"): "zoom in", OfID("priceTV"): "price", OfID("tile2"): "tile 2", OfID("com.maker.app.standBy"): "stand by",
		OfClass("i.fas.fa-fw.fa-trash-alt"): "trash", OfClass("button.destroy"): "destroy", OfClass("button.btn.btn-close"): "close", OfClass("a.btn.btn-primary"): "",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestConflict(t *testing.T) {
	for _, c := range [][3]string{
		{"Place order", "Cancel order", "cancel"}, {"Allow", "Don't allow", "deny"}, {"Plan 1", "Plan 2", "2"}, {"Follow", "Unfollow", "unfollow"},
		{"Sign in", "Sign out", "logout"}, {"Delete", "Delete all", "all"}, {"Save", "Do not save", "not"}, {"Zoom in", "Zoom out", "zoomout"},
		{"Log in", "Sign in", ""}, {"Remove item", "Delete item", ""}, {"Cart", "Cart (2)", ""}, {"Place order", "Place your order", ""},
	} {
		if got, _ := Conflict(c[0], c[1]); got != c[2] {
			t.Errorf("Conflict(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestEveryNameHasOneMeaning(t *testing.T) {
	for _, names := range groups("same") {
		for _, name := range names {
			if onlyBeside[name] != nil {
				continue
			}
			if got, want := Concepts(Normal(name)), Concepts(Normal(names[0])); !slices.Equal(got, want) {
				t.Errorf("%q means %q, but is listed under %q", name, got, want)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		wanted, found   string
		strict, loosely Likeness
		veto            Veto
	}{
		{"Wi-Fi", "wifi", SameLetters, SameLetters, NoVeto}, {"Place order", "Place your orders", SameWords, SameWords, NoVeto},
		{"Transaction", "Transactions", SameWords, SameWords, NoVeto}, {"Log in", "Sign in", Synonym, Synonym, NoVeto}, {"Statement", "Statemnt", Misspelt, Misspelt, NoVeto},
		{"Contact", "Contract", Unlike, Unlike, NoVeto}, {"Sales", "Sales report", Part, Part, NoVeto},
		{"Place order", "Complete purchase", Unlike, Kin, NoVeto}, {"Attach receipt", "Add receipt", Unlike, Kin, NoVeto},
		{"Delete", "Delete all", Part, Part, Destructive}, {"Block", "Block and report", Part, Part, Destructive},
		{"Save", "Do not save", Part, Part, Negation}, {"Plan 1", "Plan 2", Unlike, Unlike, OtherNumber},
		{"Following", "Follow", SameWords, SameWords, OtherForm}, {"USD to EUR", "EUR to USD", Reordered, Reordered, Reversal},
	} {
		got := Compare(NewPhrase(Normal(c.wanted)), NewPhrase(Normal(c.found)))
		if loose := got.Loosely(func(string) bool { return false }, true); got.Likeness != c.strict || loose.Likeness != c.loosely || loose.Veto != c.veto {
			t.Errorf("%q and %q: likeness %d, loosely %d, veto %d", c.wanted, c.found, got.Likeness, loose.Likeness, loose.Veto)
		}
	}
}
