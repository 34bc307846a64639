package devices

import (
	"testing"

	"tapfarm/internal/base/fault"
)

func TestOSRanges(t *testing.T) {
	for _, c := range []struct {
		os      string
		in, out []string
	}{
		{"", []string{"14", ""}, nil},
		{"17", []string{"17", "17.5.1"}, []string{"1", "170", "18.0", "", "Baklava"}},
		{"17.x", []string{"17.2"}, []string{"18"}},
		{"14.0", []string{"14"}, []string{"14.1"}},
		{"9+", []string{"9", "10", "14"}, []string{"8.1.0"}},
		{" 12 - 14 ", []string{"12", "14.9"}, []string{"11", "15"}},
		{">=13 <15", []string{"13", "14.8"}, []string{"12.1", "15.0"}},
		{">= 17.4, <= 18", []string{"17.10", "18.6"}, []string{"17.3.1", "26.0"}},
		{">17", []string{"18"}, []string{"17.7"}},
	} {
		for want, versions := range map[bool][]string{true: c.in, false: c.out} {
			for _, version := range versions {
				if got := (Selector{OS: c.os}).Matches(Device{OSVersion: version}); got != want {
					t.Errorf("%q matches %q = %v", c.os, version, got)
				}
			}
		}
	}
}

func TestSelectorFields(t *testing.T) {
	device := Device{ID: "emulator-5554", Name: "Pixel_7_API_34", Model: "sdk_gphone64", Platform: Android, Kind: Emulator}
	for selector, want := range map[Selector]bool{
		{ID: "emulator-5554"}: true, {ID: "pixel_7_api_34"}: true, {ID: "emulator-555"}: false,
		{Model: "pixel"}: true, {Model: "GPHONE"}: true, {Model: "Galaxy"}: false,
		{Platform: "Android", Kind: "Emulator"}: true, {Platform: Android, Kind: Physical}: false, {Platform: IOS}: false,
	} {
		if selector.Matches(device) != want {
			t.Errorf("%#v: want %v", selector, want)
		}
	}
	for _, bad := range []Selector{{Platform: "web"}, {Kind: "real"}, {OS: "latest"}, {OS: ">="}, {OS: "14-"}} {
		if err := bad.Validate(); fault.Code(err) != fault.ExitRefused || bad.Matches(device) {
			t.Errorf("%#v: %v", bad, err)
		}
	}
}

func FuzzOSRange(f *testing.F) {
	f.Add(">=13 <15", "14.1")
	f.Fuzz(func(t *testing.T, os, version string) {
		if selector := (Selector{OS: os}); selector.Matches(Device{OSVersion: version}) && selector.Validate() != nil {
			t.Error("a refused selector matched")
		}
	})
}
