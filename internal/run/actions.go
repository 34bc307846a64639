package run

import (
	"slices"

	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// prepareAction fills the secrets of store into an action, and holds it to the guard. Uploads are found beside file.
func (a *app) prepareAction(store *secrets.Store, file string) func(screen.Action) (screen.Action, error) {
	return func(action screen.Action) (prepared screen.Action, err error) {
		defer func() {
			if err == nil {
				err = a.allow(prepared)
			}
		}()
		switch action := action.(type) {
		case screen.Type:
			key, isCode := secrets.CodeOf(action.Text)
			if action.Text, err = store.Fill(action.Text); isCode && err == nil {
				a.session.Hide(key, action.Text)
			}
			return action, err
		case screen.Select:
			action.Option, err = store.Fill(action.Option)
			return action, err
		case screen.Copy, screen.SetCookie, screen.SetStorage, screen.Command, screen.Relaunch:
			return fillAll[screen.Action](action, store.Fill)
		case screen.Open:
			action.URL, err = a.guardedURL(store, action.URL)
			return action, err
		case screen.NewTab:
			action.URL, err = a.guardedURL(store, action.URL)
			return action, err
		case screen.Launch:
			return action, a.res.guard.App(action.App)
		case screen.ClearData:
			clear(a.slot.LoggedIn)
		case screen.AddMedia:
			action.Path, err = a.res.project.Media(file, action.Path)
			return action, err
		case screen.Upload:
			action.Paths = slices.Clone(action.Paths)
			for i := 0; i < len(action.Paths) && err == nil; i++ {
				action.Paths[i], err = a.res.project.PathBeside(file, action.Paths[i])
			}
			return action, err
		}
		return action, nil
	}
}

func (a *app) guardedURL(store *secrets.Store, url string) (string, error) {
	url, err := store.Fill(url)
	if err != nil {
		return "", err
	}
	return url, a.res.guard.URL(url)
}
