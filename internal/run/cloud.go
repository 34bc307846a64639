package run

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/browserstack"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/web"
)

const (
	browserStackUser = "BROWSERSTACK_USERNAME"
	browserStackKey  = "BROWSERSTACK_ACCESS_KEY"
)

// chooseCloud notes where the task's device is, if that is not here, and which app it gets there.
func (p *Plan) chooseCloud(task *Task, device string) (err error) {
	if task.cloud, err = p.project.CloudOf(device); task.cloud == nil {
		return err
	}
	app := &task.Target.App
	if named := app.BrowserStack; named != "" && task.cloud.BrowserStack != nil {
		// agent-qa 0.1 has one key for an upload's id and for a file to upload.
		if path, _ := p.project.Path(named); isFile(path) || strings.HasPrefix(named, ".") {
			*app = project.App{Path: path}
		} else {
			app.Ref = named
		}
	}
	if app.Ref != "" && task.cloud.Capabilities["appium:app"] == nil {
		task.cloud.Capabilities["appium:app"] = app.Ref
	}
	task.remote = &drivers.Remote{Name: device}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// fillRemotes fills in the addresses and capabilities of the tasks' remote devices. It returns
// the run's secrets with the clouds' keys among those that are masked, wherever they came from.
func (p *Plan) fillRemotes(store *secrets.Store) (*secrets.Store, error) {
	variables, hidden := p.project.Variables(nil, p.request.Variables), map[string]bool{}
	fill := (&resources{secrets: store}).filler(variables)
	for _, task := range p.Tasks {
		if task.cloud == nil || task.Skip != "" {
			continue
		}
		cloud, err := fillAll(project.Cloud{Capabilities: task.cloud.Capabilities, BrowserStack: task.cloud.BrowserStack}, fill)
		if err != nil {
			return store, err
		}
		server, err := addressOf(task.cloud.Server, fill)
		if err != nil {
			return store, err
		}
		task.remote = &drivers.Remote{Name: task.remote.Name, URL: server.URL, Capabilities: cloud.Capabilities}
		if cloud.BrowserStack == nil {
			continue
		}
		if err := logInToBrowserStack(task.remote, *cloud.BrowserStack, func(name string) string { return cmp.Or(store.Values()[name], variables[name], os.Getenv(name)) }); err != nil {
			return store, err
		}
		if key := task.remote.BrowserStack.Key; !hidden[key] {
			hidden[key], store = true, store.Hiding(browserStackKey, key)
		}
	}
	return store, nil
}

// shellVariable is how agent-qa 0.1 names a variable in its config.
var shellVariable = regexp.MustCompile(`^\$\{(\w+)\}$`)

func logInToBrowserStack(remote *drivers.Remote, written project.BrowserStack, lookup func(name string) string) error {
	options, _ := remote.Capabilities["bstack:options"].(map[string]any)
	if options == nil {
		return fault.Refused("the bstack:options of %s must be keys with values", remote.Name)
	}
	credential := func(option, written, name string) string {
		given, _ := options[option].(string)
		if parts := shellVariable.FindStringSubmatch(cmp.Or(given, written, "${"+name+"}")); parts != nil {
			return lookup(parts[1])
		}
		return cmp.Or(given, written)
	}
	account := &browserstack.Account{URL: written.APIURL, User: credential("userName", written.User, browserStackUser), Key: credential("accessKey", written.Key, browserStackKey)}
	if account.User == "" || account.Key == "" {
		return fault.Refused("the device %s is on BrowserStack, and has no user name or no access key", remote.Name).
			Remedy("Set %s and %s, in the secrets file or the environment.", browserStackUser, browserStackKey)
	}
	for _, address := range []string{remote.URL, account.URL} {
		if !isPrivate(address) {
			return fault.Refused("the hubUrl and appApiUrl of %s must start with https://, since they get the access key", remote.Name)
		}
	}
	remote.BrowserStack, options["userName"], options["accessKey"] = account, account.User, account.Key
	return nil
}

// isPrivate reports whether what is sent to an address is encrypted, or stays on this machine.
func isPrivate(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name is not loopback
	return parsed.Scheme == "https" || parsed.Hostname() == "localhost" || ip.IsLoopback()
}

// addressOf fills a remote in, and puts its query and its login where its protocol has them.
func addressOf(remote project.Remote, fill func(string) (string, error)) (web.Remote, error) {
	remote.Settings = nil
	remote, err := fillAll(remote, func(text string) (string, error) {
		return fill(strings.ReplaceAll(text, "{{playwright:version}}", web.PlaywrightVersion))
	})
	filled := web.Remote{Protocol: remote.Protocol, URL: remote.URL, Headers: remote.Headers}
	if err != nil || remote.Query == nil && remote.BasicAuth == nil {
		return filled, err
	}
	address, err := url.Parse(remote.URL)
	if err != nil {
		return filled, fault.Refused("the url of the remote %s is not an address", remote.Name) // the error would quote it, with its secrets
	}
	query := address.Query()
	for name, value := range remote.Query {
		text, isText := value.(string)
		if !isText {
			encoded, _ := json.Marshal(value) // it was decoded from text
			text = string(encoded)
		}
		query.Set(name, text)
	}
	if login := remote.BasicAuth; login != nil && remote.Protocol == "appium" {
		address.User = url.UserPassword(login.User, login.Password)
	} else if login != nil {
		filled.Headers = map[string]string{"Authorization": "Basic " + base64.StdEncoding.EncodeToString([]byte(login.User+":"+login.Password))}
		maps.Copy(filled.Headers, remote.Headers)
	}
	address.RawQuery = query.Encode()
	filled.URL = address.String()
	return filled, nil
}

// reportToCloud gives the cloud the task's verdict. One that was cancelled or skipped has none.
func (w *worker) reportToCloud(ctx context.Context) {
	verdict, reason := result.Overall(w.task.results), ""
	if w.task.remote == nil || ctx.Err() != nil || verdict == result.Skipped {
		return
	}
	for _, test := range w.task.results {
		if test.Verdict == verdict && !verdict.Green() {
			reason = w.app.stored.Mask(fmt.Sprintf("%s: %s", test.Name, test.Error))
		}
	}
	if err := w.app.slot.Report(ctx, verdict.Green(), reason); err != nil {
		w.res.report.warn("the verdict did not reach " + w.task.remote.Name + ": " + err.Error())
	}
}
