package appium

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/appium/source"
	"tapfarm/planner/screen"
)

// declineAutoFill turns down iOS's offer to make up a password or to save one, whatever the policy for prompts:
// the app did not ask, a simulator has AutoFill off, and a test's password must stay out of the owner's keychain.
func (d *Driver) declineAutoFill(ctx context.Context, s *screen.Screen, button *screen.Element) error {
	if s.Busy = true; time.Since(d.prompt.answered) < answerAgainAfter { // it may be on its way out
		return nil
	}
	// Another process draws the offer, and its frames can be relative to that one's window. A click is placed
	// by iOS, so it need not wait for the offer to stand still.
	name := cmp.Or(button.ID, button.Name)
	namesakes := slices.DeleteFunc(slices.Clone(s.Elements), func(e *screen.Element) bool { return cmp.Or(e.ID, e.Name) != name })
	var named []webdriver.Element
	err := d.remote.Post(ctx, "/elements", object{"using": "accessibility id", "value": name}, &named)
	if err != nil || len(named) != len(namesakes) {
		return err // the screen has changed, and a button of that name may now be the app's own
	}
	d.prompt.answered = time.Now()
	err = d.remote.Post(ctx, "/element/"+named[slices.Index(namesakes, button)].ID+"/click", object{}, nil)
	if webdriver.Code(err) == webdriver.StaleElement {
		return nil
	}
	if err != nil || s.Prompt != "" || d.password == "" {
		return err
	}
	return d.typePasswordAgain(webdriver.Sensitive(ctx))
}

// typePasswordAgain makes up for the keys that the offer of a strong password has swallowed. Its field still has the focus.
func (d *Driver) typePasswordAgain(ctx context.Context) error {
	password := d.password
	d.password = ""
	var field webdriver.Element
	err := d.remote.Get(ctx, "/element/active", &field)
	if err == nil {
		err = d.remote.Post(ctx, "/element/"+field.ID+"/clear", object{}, nil)
	}
	if err == nil {
		err = d.remote.Post(ctx, "/element/"+field.ID+"/value", object{"text": password}, nil)
	}
	return err
}

// autoFillButton is the button that declines an offer of AutoFill's, or nil. Ids are the same in every language.
func autoFillButton(s *screen.Screen) *screen.Element {
	if s.Platform != screen.IOS {
		return nil
	}
	for _, e := range slices.Backward(s.Elements) {
		switch {
		case e.Reach != screen.Reachable:
		case e.ID == "GenerateStrongPasswordButton":
			return buttonNear(e, "xmark")
		case e.Role == screen.RoleButton && e.Name == "Use Strong Password" && e.ID == "":
			return buttonNear(e, "Choose My Own Password")
		case e.Class == "XCUIElementTypeSheet" && source.OffersToSavePassword(s.Prompt):
			return buttonIn(e, "Not Now")
		}
	}
	return nil
}

// buttonNear is the nearest button of that name in e's window.
func buttonNear(e *screen.Element, name string) *screen.Element {
	for ancestor := range e.Ancestors() {
		if button := buttonIn(ancestor, name); button != nil || ancestor.Class == "XCUIElementTypeWindow" {
			return button
		}
	}
	return nil
}

func buttonIn(container *screen.Element, name string) *screen.Element {
	for e := range container.Descendants() {
		if e.Role == screen.RoleButton && cmp.Or(e.ID, e.Name) == name {
			return e
		}
	}
	return nil
}
