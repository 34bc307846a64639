package run

import (
	"context"
	"regexp"
	"slices"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
)

// passwordLabel finds a password's field once a phone's "show password" has made it an ordinary one.
var passwordLabel = regexp.MustCompile(`(?i)\bpass(word|code|phrase)\W*$`)

// Record is Do for a step that may be written into a test. Each password that the
// step spells out is given to name before it is typed, and is that secret from then on.
func (l *Live) Record(ctx context.Context, text string, timeout time.Duration, name func(password string) string) result.Step {
	listen := func(listener func(*screen.Element, string)) {
		_ = l.Use(func(session *step.Session, _ screen.Driver) error { session.OnType(listener); return nil }) // Do reports a closed session
	}
	listen(func(field *screen.Element, typed string) {
		isPassword := field.Secure || slices.ContainsFunc([]string{field.Name, field.Label}, passwordLabel.MatchString)
		if !isPassword || !secrets.NewMasker(map[string]string{"typed": typed}).Shows(secrets.WithoutReferences(text)) {
			return
		}
		l.app.exposed.Store(true)
		secret := name(typed)
		l.res.secrets = l.res.secrets.With(secret, typed)
		if len(typed) >= secrets.ShortestAdded {
			l.app.session.Hide(secret, typed)
		}
	})
	defer listen(nil)
	return l.Do(ctx, text, timeout)
}
