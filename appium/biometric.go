package appium

import (
	"context"
	"regexp"

	"tapfarm/planner/screen"
)

// How the drivers refuse a phone that is real.
var onlyVirtual = regexp.MustCompile(`can only be performed on Simulator|only available for emulators`)

func needsVirtual(action screen.Action, err error) error {
	if err != nil && onlyVirtual.MatchString(err.Error()) {
		return unsupported(inWords(action), "only an emulator or a simulator has a sensor that a test can use")
	}
	return err
}

// biometric is for a cloud's emulator, whose enrolled finger is taken to be number 1.
func (a android) biometric(ctx context.Context, b screen.Biometric) error {
	if b.Face {
		return unsupported(inWords(b), "an Android emulator has only a fingerprint sensor")
	}
	return needsVirtual(b, a.mobile(ctx, "fingerprint", object{"fingerprintId": map[bool]int{true: 1, false: 9999}[b.Match]}))
}

func (i *ios) enrolled(ctx context.Context, action screen.Action) (enrolled bool, err error) {
	err = i.remote.Mobile(ctx, "isBiometricEnrolled", nil, &enrolled)
	return enrolled, needsVirtual(action, err)
}

func (i *ios) enroll(ctx context.Context) error {
	if already, err := i.enrolled(ctx, screen.Enroll{}); already || err != nil {
		return err
	}
	i.remember("enrollment", func(ctx context.Context) error { return i.mobile(ctx, "enrollBiometric", object{"isEnabled": false}) })
	return i.mobile(ctx, "enrollBiometric", object{"isEnabled": true})
}

// biometric asks first, since a simulator with nothing enrolled takes a match in silence.
func (i *ios) biometric(ctx context.Context, b screen.Biometric) error {
	enrolled, err := i.enrolled(ctx, b)
	if err != nil {
		return err
	}
	if !enrolled {
		return unsupported(inWords(b), "none is enrolled; write `Enroll a face` or `Enroll a fingerprint` before the app asks for it")
	}
	return i.mobile(ctx, "sendBiometricMatch", object{"type": map[bool]string{true: "faceId", false: "touchId"}[b.Face], "match": b.Match})
}
