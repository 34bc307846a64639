package testrig

import (
	"fmt"

	"tapfarm/internal/testkit/simphone"
	"tapfarm/internal/testkit/simphone/ios"
)

// IOSRig is a usbmuxd of its own.
type IOSRig struct {
	Env     Env // points go-ios and Appium at it
	Address string
	Phones  []*IPhone
}

// IPhone is a phone on an IOSRig. Its Serial is its UDID.
type IPhone struct {
	*ios.Device
	mux *ios.Mux
}

// IOS starts a rig whose phones are attached, show their home screens and run WebDriverAgent. It ends with the test.
func IOS(t T, appURL string, options ...Option) *IOSRig {
	t.Helper()
	ctx, configs := begin(t, appURL, options)
	mux, err := ios.NewMux()
	must(t, err)
	socket, err := simphone.Listen(ctx, "127.0.0.1:0", mux.Serve)
	must(t, err)
	// go-ios asks a tunnel agent before each command: it is sent to a closed port, not to a real one.
	rig := &IOSRig{Address: socket.Address, Env: Env{"USBMUXD_SOCKET_ADDRESS=" + socket.Address, "GO_IOS_AGENT_PORT=" + freePort(ctx, t)}}
	for i, config := range configs {
		config.Serial = simphone.UDID(fmt.Sprint(socket.Address, "/", i))
		phone := &IPhone{ios.New(ctx, config), mux}
		phone.Unplug = func() { mux.Detach(phone.Device) }
		mux.Attach(phone.Device)
		rig.Phones = append(rig.Phones, phone)
	}
	return rig
}

// Replug attaches a phone again after Unplug.
func (p *IPhone) Replug() { p.mux.Attach(p.Device) }
