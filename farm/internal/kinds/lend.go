package kinds

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

const (
	shortestCredential = 12 // as in run history
	maxCredentials     = 200
)

var (
	// storedToken ends at a dot or a slash, so that it is no address, and each part of a JWT is one.
	storedToken = regexp.MustCompile(`[\w+=%-]+`)
	// privateLogins is where tests that may use a lent secret save logins: a folder of the job's that it cannot name as a hook's file.
	privateLogins = ".tapfarm/auth-" + rand.Text()
)

func (t *admitted) lendSecrets() error {
	brought, err := t.Project.Secrets(func(string) string { return "" })
	if err != nil {
		return err
	}
	t.grant = t.machine.Policy.GrantFor(t.place)
	t.request.Guard = t.machine.Policy.Guard(t.grant)
	if len(t.grant.Secrets) > 0 {
		t.Project.Config.Services.AuthState.Dir = privateLogins
	}
	t.Secrets, err = t.machine.Secrets(t.grant, brought.Values())
	return err
}

// checkScripts keeps a submitter's code off a page that holds what is lent, since no masking would survive it.
func (t *admitted) checkScripts() error {
	if t.grant.Scripts {
		return nil
	}
	secret := slices.ContainsFunc(secretsNamed(t.Project, t.request), func(name string) bool { return slices.Contains(t.grant.Secrets, name) })
	// A login that the job saved itself may have been made with a lent secret.
	login := slices.ContainsFunc(t.uses(), func(use project.Use) bool {
		return use.AuthState.Name != "" && len(t.grant.Secrets) > 0 || slices.Contains(t.grant.Logins, use.AuthState.Name)
	})
	for _, test := range t.task.Tests {
		for _, step := range test.Steps {
			if (secret || login) && slices.ContainsFunc(project.Templates(step.Text), func(each project.Template) bool { return each.Kind == project.RunJS }) {
				return fault.Refused("%s: {{runJS}} could read what this agent lends to %s", step.Place(), t.place).
					Remedy("The agent's owner can set scripts: true in that grant, in its agent.yaml.")
			}
		}
	}
	return nil
}

// lendLogins gives the task the agent's saved logins if it names granted ones only. Otherwise
// it has those that the job's own tests have saved here, which go with the job's folder.
func (t *admitted) lendLogins(ctx context.Context) error {
	granted := func(use project.Use) bool { return slices.Contains(t.grant.Logins, use.AuthState.Name) }
	named := slices.DeleteFunc(t.uses(), func(use project.Use) bool { return use.AuthState.Name == "" })
	if len(named) == 0 || t.request.Platform != screen.Web {
		return nil
	}
	session := t.uses()[0].AuthState
	needed := session.Name != "" && session.Load && !session.Capture
	if at := slices.IndexFunc(named, func(use project.Use) bool { return !granted(use) }); at >= 0 {
		own, err := t.Logins()
		if err == nil && needed {
			_, err = own.Load(session.Name)
		}
		if err != nil {
			return fault.Refused("this agent does not lend the login %q to %s", named[at].AuthState.Name, t.place).Remedy(grantRemedy)
		}
		return nil
	}
	t.request.Pin.Logins = new(t.machine.Logins())
	if !needed {
		return nil
	}
	if err := t.machine.EnsureLogin(ctx, session.Name, func() error { return t.askForLogin(ctx, session.Name) }); err != nil {
		return err
	}
	state, err := t.machine.Logins().Load(session.Name)
	if err == nil {
		t.Secrets = t.Secrets.Hiding("login."+session.Name, credentials(state)...)
	}
	return err
}

// credentials are what a login's holder must not learn: its cookies, and the stored tokens.
// A token needs a digit, so that a stored word does not mask a label.
func credentials(state *web.AuthState) (values []string) {
	for _, cookie := range state.Cookies {
		if len(cookie.Value) >= shortestCredential {
			values = append(values, cookie.Value)
		}
	}
	for _, stored := range state.Values() {
		for _, token := range storedToken.FindAllString(stored, -1) {
			if len(token) >= shortestCredential && strings.ContainsAny(token, "0123456789") && len(values) < maxCredentials {
				values = append(values, token)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (t *admitted) askForLogin(ctx context.Context, name string) error {
	request := t.request
	request.Headless, request.Target = new(false), cmp.Or(request.Target, t.task.Tests[0].Target)
	_, err := t.CaptureLogin(ctx, request, ops.Capture{Name: name, Lifetime: web.AuthLifetime, Store: request.Pin.Logins, LoggedIn: func(ctx context.Context) error {
		ask := fmt.Sprintf("Log in to %s as %q in the browser that has opened on the agent, then press Enter there.", t.place, name)
		t.assigned.Progress(result.Event{Kind: result.Notice, Text: ask})
		return t.machine.AwaitLogin(ctx, ask)
	}}, t.assigned.Progress)
	if err != nil {
		return fault.Refused("the login %q must be made by hand on the agent, and was not: %w", name, err)
	}
	return nil
}

const grantRemedy = "The agent's owner lends secrets and logins under grants, in its agent.yaml."

// secretsNamed lists those in the request's tests and their login flows, and in the values that these may use.
func secretsNamed(p *project.Project, request run.Request) (names []string) {
	sources, flows := []any{request.Variables, p.Env, request.URL, p.Config.Registry}, map[string]bool{"": true}
	for _, task := range request.Tasks {
		for _, test := range task.Tests {
			sources = append(sources, test.Steps, test.Vars, test.Use.Mobile.Arguments)
			if login := test.Use.Mobile.Login; !flows[login] {
				flow, _ := p.LoadTest(login) // a run reports what is wrong with it
				sources, flows[login] = append(sources, flow), true
			}
		}
	}
	text, _ := json.Marshal(sources) // decoded from text, so it encodes
	for _, template := range project.Templates(string(text)) {
		if template.Kind == project.Secret || template.Kind == project.TOTP {
			names = append(names, template.Name)
		}
	}
	return names
}
