package handset

import "slices"

// autoFill is what iOS offers about the app's passwords.
type autoFill struct {
	suggesting     bool  // a strong password, in a panel that takes the keyboard's place and swallows keys
	declined       bool  // that suggestion, for as long as the app runs
	filled         int64 // the password field that holds something
	offeringToSave bool  // since that field left the screen
}

func (p *Phone) offerAutoFill(scene *Scene) {
	if !p.Model.AutoFill || p.Faults().NoAutoFill || p.app.page.Dialog() != nil {
		return
	}
	offer := &p.app.autoFill
	views := slices.AppendSeq(slices.Collect(scene.Content.All()), scene.Modal.All())
	offer.suggesting = p.app.keyboard && !offer.declined && slices.ContainsFunc(views, func(v *View) bool { return v.NewPassword && v.Focused })
	if offer.filled != 0 && !slices.ContainsFunc(views, func(v *View) bool { return v.ID == offer.filled }) {
		offer.offeringToSave = true
	}
	offer.filled = 0
	for _, view := range views {
		if view.Kind == "password" && view.Value != "" {
			offer.filled = view.ID
		}
	}
	if offer.offeringToSave {
		scene.Modal = saveSheet(scene.Size)
	}
}

func saveSheet(screen Box) *View {
	sheet := alert(screen, "Save Password?", nil, "Not Now", "Save")
	sheet.Kind, sheet.Text = "sheet", "Save Password?"
	return sheet
}

func (p *Phone) answerSaving(at Point) {
	button := saveSheet(p.size()).clickableAt(at)
	p.app.autoFill.offeringToSave = button == nil
	if button != nil && button.Text == "Save" {
		p.count(func(s *Stats) { s.Saved++ })
	}
}

func strongPasswordPanel(area Box) *View {
	panel := systemView(keyboardID, "group", "", area)
	closer := systemView(closeID, "button", "Close", Box{area.W - 56, area.Y + 12, 44, 44})
	use := systemView(firstKeyID, "button", "Fill Strong Password", Box{24, area.Y + area.H - 96, area.W - 48, 50})
	closer.TestID, use.TestID = "xmark", "GenerateStrongPasswordButton"
	panel.Children = []*View{closer, systemView(0, "text", "Use Strong Password?", Box{24, area.Y + 64, area.W - 48, 32}), use}
	return panel
}

func (a *autoFill) answerSuggestion(button *View) {
	if button != nil && button.ID == closeID {
		a.suggesting, a.declined = false, true
	}
}
