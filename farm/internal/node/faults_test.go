package node_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	killDuring(t, 120, 5, 1)
}

func TestRaisingReplicasCopiesWhatIsStored(t *testing.T) {
	t.Parallel()
	ports := freePorts(6)
	for i, port := range ports[:3] {
		spawn(t, "nats", t.TempDir(), port, ports[3+i], urls("nats", ports[3:]...))
	}
	cluster := urls("nats", ports[:3]...)
	for _, replicas := range []int{1, 3} {
		insist(t, func() (*store.Store, error) {
			return store.Open(t.Context(), store.Options{URL: cluster, Replicas: replicas})
		}).Close()
	}
	conn := insist(t, func() (*nats.Conn, error) { return nats.Connect(cluster) })
	defer conn.Close()
	for _, name := range []string{"KV_tapfarm", "OBJ_tapfarm", "tapfarm_jobs", "tapfarm_events", "tapfarm_webhooks"} {
		stream := insist(t, func() (jetstream.Stream, error) { return must(jetstream.New(conn)).Stream(t.Context(), name) })
		equal(t, "copies of "+name, stream.CachedInfo().Config.Replicas, 3)
	}
}

// killDuring runs tests on two servers, three agents and three NATS nodes. At
// even steps of progress it kills one process, chosen by the seed, and starts
// it again. Once it is the NATS node that leads, which stays down to the end.
func killDuring(t *testing.T, tests, kills int, seed uint64) {
	ctx, random, ports := t.Context(), rand.New(rand.NewPCG(seed, 0)), freePorts(8)
	cluster, nodes := urls("nats", ports[:3]...), map[string]*process{}
	for i, port := range ports[:3] {
		nodes["n"+port] = spawn(t, "nats", t.TempDir(), port, ports[3+i], urls("nats", ports[3:6]...))
	}
	records := keepHistory(t, cluster)
	servers := []*process{spawn(t, "server", "127.0.0.1:"+ports[6], cluster), spawn(t, "server", "127.0.0.1:"+ports[7], cluster)}
	f := &farm{t: t, url: urls("http", ports[6:]...)}
	f.Client = f.client("")
	var agents []*process
	for i := range 3 {
		code := insist(t, func() (api.PairingCode, error) { return f.NewPairingCode(ctx) })
		token := insist(t, func() (api.Token, error) {
			return f.Pair(ctx, api.PairRequest{Code: code.Code, Name: fmt.Sprint("lab", i)})
		})
		agents = append(agents, spawn(t, "agent", t.TempDir(), urls("http", ports[6+i%2], ports[7-i%2]), token.Secret))
	}

	var ids []string
	for i, content := range []string{"", "", "", "pool 3"} {
		job := jobOf(tests/4, content)
		job.IdempotencyKey = fmt.Sprint(i)
		ids = append(ids, insist(t, func() (api.Job, error) { return f.Submit(ctx, job) }).ID)
	}
	awaitDone := func(want int) {
		eventually(t, fmt.Sprintf("%d tests are done", want), func() bool {
			done := 0
			for _, id := range ids {
				job, _ := f.Job(ctx, id)
				done += job.Tasks.Done
			}
			return done >= want
		})
	}
	natsTurn := 1 + random.IntN(kills-1)
	for turn := range kills {
		awaitDone((turn + 1) * tests / (kills + 2))
		victim := [][]*process{servers, agents}[turn%2]
		p := victim[random.IntN(len(victim))]
		if turn == natsTurn {
			nodes[insist(t, func() (*jetstream.StreamInfo, error) { return records.Info(ctx) }).Cluster.Leader].kill()
			t.Log("killed the leading NATS node")
		}
		p.kill()
		t.Log("killed one", p.role)
		// Sometimes it is back before its leases end, and sometimes after.
		time.Sleep(time.Duration(random.IntN(3)*random.IntN(3)) * 1200 * time.Millisecond)
		p.start()
	}
	awaitDone(tests)
	for _, id := range ids {
		job, seen := f.await(id), map[string]bool{}
		for _, test := range job.Result.Tests {
			seen[test.ID] = true
			equal(t, test.ID+" "+test.Error, test.Verdict, result.Passed)
		}
		equal(t, "results and distinct tests", [2]int{len(job.Result.Tests), len(seen)}, [2]int{tests / 4, tests / 4})
	}
	audit(t, cluster, tests)
}

// keepHistory declares the records' stream before any server does, to keep every write.
func keepHistory(t *testing.T, cluster string) jetstream.Stream {
	conn := insist(t, func() (*nats.Conn, error) { return nats.Connect(cluster) })
	t.Cleanup(conn.Close)
	return insist(t, func() (jetstream.Stream, error) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		return must(jetstream.New(conn)).CreateStream(ctx, jetstream.StreamConfig{
			Name: "KV_tapfarm", Subjects: []string{"$KV.tapfarm.>"}, MaxMsgsPerSubject: 1 << 20, Replicas: 3, AllowRollup: true,
		})
	})
}

// audit replays every write that the cluster accepted, in its order.
func audit(t *testing.T, cluster string, tests int) {
	s := insist(t, func() (*store.Store, error) { return store.Open(t.Context(), store.Options{URL: cluster, Replicas: 3}) })
	defer s.Close()
	done, uses, requeues := map[string]bool{}, map[string][]string{}, 0
	user := map[string]string{} // device or account -> task
	for entry, err := range s.Records().Scan(t.Context(), "task.>") {
		var status scheduler.Status
		if err != nil || entry.Decode(&status) != nil {
			t.Fatal(entry.Key, err)
		}
		if done[entry.Key] {
			t.Errorf("%s was written again after its result", entry.Key)
		}
		if status.State() == api.Done {
			done[entry.Key] = true
		} else if status.Lease == nil && uses[entry.Key] != nil {
			requeues++
		}
		for _, thing := range uses[entry.Key] {
			delete(user, thing)
		}
		delete(uses, entry.Key)
		if status.Lease == nil {
			continue
		}
		uses[entry.Key] = []string{status.Lease.Device}
		if status.Lease.Account != nil {
			uses[entry.Key] = append(uses[entry.Key], fmt.Sprint(*status.Lease.Account))
		}
		for _, thing := range uses[entry.Key] {
			if user[thing] != "" {
				t.Errorf("%s is leased to %s and %s", thing, user[thing], entry.Key)
			}
			user[thing] = entry.Key
		}
	}
	equal(t, "tasks with a result", len(done), tests)
	t.Logf("%d tests, %d requeues", len(done), requeues)
	if requeues == 0 {
		t.Error("no kill met a running test, so nothing was shown")
	}
}

func insist[T any](t *testing.T, call func() (T, error)) (value T) {
	t.Helper()
	var err error
	defer func() {
		if err != nil {
			t.Log(strings.TrimSpace(err.Error()))
		}
	}()
	eventually(t, "a call succeeds", func() bool {
		value, err = call()
		return err == nil
	})
	return value
}
