package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// onTwoAndroids has a project of that many tests, of which the nth taps row n.
func onTwoAndroids(t *testing.T, tests int, situation func(s *scenario, spare *testrig.AndroidPhone)) {
	onPhones(t, `<p>Rows</p><script>rows(10); onclick = () => say('Done')</script>`, func(s *scenario) {
		s.must(shared.spare.Reset(s.Context(), s.site))
		s.request.Device = devices.Selector{}
		for n := 1; n <= tests; n++ {
			s.write(fmt.Sprintf("%02d.yaml", n), fmt.Sprintf("name: Row %d\nsteps: [Tap \"Row %[1]d\", Verify \"Done\" is visible]", n))
		}
		situation(s, shared.spare)
	}, screen.Android)
}

// passedOn lists each test's device, and wants all to have passed at the first attempt.
func (s *scenario) passedOn(run *result.Run) (ids []string) {
	s.Helper()
	for _, test := range run.Tests {
		if ids = append(ids, test.Device); test.Verdict != result.Passed || test.Attempts != 1 {
			s.Errorf("%s: %s at attempt %d: %s", test.Name, test.Verdict, test.Attempts, test.Error)
		}
	}
	return ids
}

func (s *scenario) eachRowWasTappedOnce(rows int) {
	s.Helper()
	var want []string
	for n := 1; n <= rows; n++ {
		want = append(want, fmt.Sprint("Row ", n))
	}
	slices.Sort(want)
	if got := slices.Sorted(slices.Values(s.got())); !slices.Equal(got, want) {
		s.Errorf("the app got %q", got)
	}
}

func TestShardsTogetherRunEachTestOnce(t *testing.T) {
	testrig.Long(t)
	onTwoAndroids(t, 4, func(s *scenario, _ *testrig.AndroidPhone) {
		for _, s.request.Shard = range []string{"1/2", "2/2"} {
			if ids := s.passedOn(s.runProject()); len(ids) != 2 || ids[0] == ids[1] {
				s.Errorf("shard %s ran on %q", s.request.Shard, ids)
			}
		}
		s.eachRowWasTappedOnce(4)
	})
}

func TestAllDevicesRunsEachTestOnEach(t *testing.T) {
	testrig.Long(t)
	onTwoAndroids(t, 1, func(s *scenario, spare *testrig.AndroidPhone) {
		s.request.AllDevices = true
		if ids := s.passedOn(s.runProject()); len(ids) != 2 || s.phone.Stats().Touches != 1 || spare.Stats().Touches != 1 {
			s.Errorf("it ran on %q", ids)
		}
	})
}

func TestOneOfTwoDevicesDiesMidRun(t *testing.T) {
	onTwoAndroids(t, 10, func(s *scenario, spare *testrig.AndroidPhone) {
		defer s.restore(spare)
		spare.Inject(func(f *testrig.Faults) { f.UnplugAtTouch = 2 })
		s.inject(testrig.Faults{ActionLatency: 100 * time.Millisecond}) // or this one might be done before the other's second test
		run := s.runProject()
		if ids := s.passedOn(run); len(ids) != 10 || spare.Faults().UnplugAtTouch != 0 {
			s.Errorf("the tests ran on %q", ids)
		}
		s.eachRowWasTappedOnce(10)
		mustContain(s.T, strings.Join(run.Warnings, "\n"), "went back in the queue")
	})
}

func TestDeviceWhoseSessionNeverStartsIsLetGo(t *testing.T) {
	testrig.Long(t)
	onTwoAndroids(t, 3, func(s *scenario, spare *testrig.AndroidPhone) {
		defer s.restore(spare)
		spare.Inject(func(f *testrig.Faults) { f.NoAutomation = true })
		spare.StopServer()
		if ids := s.passedOn(s.runProject()); slices.Contains(ids, spare.Serial) {
			s.Errorf("the tests ran on %q", ids)
		}
		if device := s.listed(spare); device.Holder != "" || device.Ready() || !strings.Contains(device.Remedy, "UiAutomation not connected") {
			s.Errorf("afterwards it is %s, held by %q: %s", device.State, device.Holder, device.Remedy)
		}
	})
}

func (s *scenario) listed(phone *testrig.AndroidPhone) devices.Device {
	listed, err := shared.pool.Devices.Matching(s.Context(), devices.Selector{Platform: devices.Android, ID: phone.Serial})
	s.must(err)
	return listed[0]
}

// restore makes a phone fit for the next test.
func (s *scenario) restore(phone *testrig.AndroidPhone) {
	phone.Inject(func(f *testrig.Faults) { *f = testrig.Faults{} })
	phone.Replug(s)
	s.must(shared.pool.Devices.Recover(s.Context(), s.listed(phone)))
}
