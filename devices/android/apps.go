package android

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
)

// findUser is needed because pm works on the owner's copy of an app, while am starts the current user's.
func (p *phone) findUser(ctx context.Context) error {
	id, err := p.try(ctx, "am", "get-current-user")
	if number, _ := strconv.Atoi(id); number > 0 {
		p.user = []string{"--user", id}
	}
	return err
}

func (p *phone) pm(verb string, words ...string) []string {
	return slices.Concat([]string{"pm", verb}, p.user, words)
}

// installedFiles is where the app's APKs are on the device.
func (p *phone) installedFiles(ctx context.Context, appID string, required bool) ([]string, error) {
	if err := handset.CheckAppID(appID); err != nil {
		return nil, err
	}
	answer, err := p.try(ctx, p.pm("path", appID)...)
	var files []string
	for line := range strings.Lines(answer) {
		if file, ok := strings.CutPrefix(strings.TrimSpace(line), "package:"); ok {
			files = append(files, file)
		}
	}
	if err == nil && required && len(files) == 0 {
		err = fault.Environment("%s is not installed on %s", appID, p.device.ID).Remedy("Install it, or pass its APK with --app.")
	}
	return files, err
}

func (p *phone) Launcher(ctx context.Context, appID string) (handset.App, error) {
	if err := handset.CheckAppID(appID); err != nil {
		return handset.App{}, err
	}
	// resolve-activity would name Android's chooser for an app that has two icons.
	answer, err := p.try(ctx, slices.Concat([]string{"cmd", "package", "query-activities", "--components"}, p.user,
		[]string{"-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", appID})...)
	if activity := ownActivity(answer, appID); activity != "" || err != nil {
		return handset.App{ID: appID, Activity: activity}, err
	}
	_, err = p.installedFiles(ctx, appID, true)
	return handset.App{ID: appID}, err
}

// ownActivity picks the first of the components whose name shares the most with the app's id.
// In a debug build, a library often adds an icon of its own.
func ownActivity(components, appID string) (own string) {
	most := -1
	for component := range strings.FieldsSeq(components) {
		activity, ok := strings.CutPrefix(component, appID+"/")
		class, shared := activity, 0
		if strings.HasPrefix(class, ".") {
			class = appID + class
		}
		for shared < min(len(class), len(appID)) && class[shared] == appID[shared] {
			shared++
		}
		if ok && shared > most {
			own, most = activity, shared
		}
	}
	return own
}

func (p *phone) Reset(ctx context.Context, appID string) error {
	if err := handset.CheckAppID(appID); err != nil {
		return err
	}
	answer, err := p.shell(ctx, p.pm("clear", appID)...)
	if err == nil && !strings.Contains(answer, "Success") {
		err = fmt.Errorf("the device said %q", answer)
	} else if !failed(err) {
		return err
	}
	remedy := "Check that it is installed."
	if forbidden(err) {
		remedy = p.makersSwitch(ctx)
	}
	return fault.Environment("clearing the data of %s: %w", appID, err).Remedy("%s", remedy)
}
