package scheduler

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

var android = Demand{Kind: api.KindTests, Selector: api.Selector{Platform: "android"}}

type rig struct {
	*Board
	now      time.Time
	revision uint64
}

// newRig has a device for each platform named, with the keys 0, 1 and so on.
func newRig(platforms ...string) *rig {
	r := &rig{Board: New(time.Minute), now: time.Now()}
	agent := api.Agent{ID: "lab", LastSeen: r.now, Kinds: []string{api.KindTests}}
	for i, platform := range platforms {
		agent.Devices = append(agent.Devices, api.Device{Key: fmt.Sprint(i), Platform: platform, OSVersion: "14", State: api.Ready})
	}
	r.ApplyAgent(Agent{Agent: agent}, 1)
	return r
}

func (r *rig) add(id string, priority, tasks int, demand Demand) {
	r.Add(Job{ID: id, Priority: priority, CreatedAt: r.now, Deadline: r.now.Add(time.Hour), DeviceWait: time.Hour, Demands: slices.Repeat([]Demand{demand}, tasks)}, nil)
}

func (r *rig) set(ref Ref, status Status) {
	r.revision++
	status.Revision = r.revision
	r.Apply(ref, status)
}

func (r *rig) lease(device string) *Pick {
	pick := r.Pick(device, r.now)
	if pick != nil {
		r.set(pick.Ref, Status{Lease: &Lease{Device: device, Account: pick.Account}})
		r.Release(pick)
	}
	return pick
}

func (r *rig) runOne(device string) string {
	pick := r.lease(device)
	r.set(pick.Ref, Status{Verdict: result.Passed})
	return pick.Job
}

func TestSmallJobsPassABigOneAndPriorityPassesAll(t *testing.T) {
	r := newRig("android")
	r.add("big", 0, 1000, android)
	order := []string{r.runOne("0")}
	r.add("small", 0, 2, android)
	r.add("low", -1, 1, android)
	r.add("urgent", 1, 2, android)
	for range 7 {
		order = append(order, r.runOne("0"))
	}
	if got, want := strings.Join(order, " "), "big urgent urgent big small big small big"; got != want {
		t.Errorf("order %q, want %q", got, want)
	}
}

func TestFreedDevicesGoToTheJobWithFewest(t *testing.T) {
	r := newRig("android", "android", "android", "android")
	r.add("big", 0, 100, android)
	r.lease("0")
	r.lease("1")
	r.add("small", 0, 100, android)
	if a, b := r.lease("2").Job, r.lease("3").Job; a != "small" || b != "small" {
		t.Errorf("the free devices went to %s and %s", a, b)
	}
}

func TestBrowserStandsInOnlyIfAskedAndNoPhoneMatches(t *testing.T) {
	asked := android
	asked.Fallback = true
	for _, c := range []struct {
		devices []string
		demand  Demand
		want    bool
	}{{[]string{"web"}, asked, true}, {[]string{"web"}, android, false}, {[]string{"web", "android"}, asked, false}} {
		r := newRig(c.devices...)
		r.add("job", 0, 1, c.demand)
		r.Survey(r.now)
		if pick := r.lease("0"); (pick != nil && pick.Fallback != "") != c.want || pick != nil && !c.want {
			t.Errorf("%v with %+v: picked %+v", c.devices, c.demand, pick)
		}
	}
}

func TestLostTaskPrefersAnotherDevice(t *testing.T) {
	r := newRig("android", "android")
	r.add("job", 0, 1, android)
	r.Survey(r.now)
	r.set(r.lease("0").Ref, Status{LostBy: "0", LostAt: r.now})
	if r.lease("0") != nil || r.lease("1") == nil {
		t.Error("the task did not move to the other device")
	}
}

// Whatever other servers do meanwhile, exactly the queued tasks can be picked, each once.
func TestPicksMatchTheRecords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, states := newRig("android"), map[Ref]api.State{}
		for _, id := range []string{"a", "b", "c"} {
			r.add(id, rapid.IntRange(0, 1).Draw(t, "priority"), 3, android)
			for task := range 3 {
				states[Ref{id, task}] = api.Queued
			}
		}
		for range rapid.IntRange(0, 40).Draw(t, "steps") {
			ref := Ref{rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "job"), rapid.IntRange(0, 2).Draw(t, "task")}
			status := rapid.SampledFrom([]Status{{}, {Lease: &Lease{}}, {Verdict: result.Passed}}).Draw(t, "status")
			pick := r.Pick("0", r.now)
			r.set(ref, status)
			r.Apply(ref, Status{Revision: r.revision - 1}) // stale news
			if states[ref] = status.State(); pick != nil {
				r.Release(pick)
			}
		}
		for pick := r.lease("0"); pick != nil; pick = r.lease("0") {
			if states[pick.Ref] != api.Queued {
				t.Fatalf("picked %v, which is %s", pick.Ref, states[pick.Ref])
			}
			states[pick.Ref] = api.Running
		}
		for ref, state := range states {
			if state == api.Queued || r.Totals().Queued != 0 {
				t.Fatalf("%v is %s, and %d are counted as queued", ref, state, r.Totals().Queued)
			}
		}
	})
}

// BenchmarkPick compares a pick among 10,000 queued jobs with one among 1,000.
func BenchmarkPick(b *testing.B) {
	var rigs [2]*rig
	var spent [2]time.Duration
	for i, jobs := range []int{1000, 10_000} {
		rigs[i] = newRig("android")
		for job := range jobs {
			rigs[i].add(fmt.Sprint(job), 0, 1, android)
		}
	}
	for b.Loop() {
		for i, r := range rigs {
			start := time.Now()
			r.set(r.lease("0").Ref, Status{})
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "10k/1k")
}
