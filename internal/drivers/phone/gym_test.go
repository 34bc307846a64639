package phone_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
)

const demo = testrig.App

type faults = testrig.Faults

type scenario func(*testing.T, *gym)

// The scenarios share one warm session, as the tests of a run do.
var scenarios = []scenario{
	aTapIsOneRequest, aFindTellsWhetherAnElementHasMoved,
	typingReplacesExactlyInThreeRequests, passwordsAreReplacedAndStayOutOfAppiumsLog, aCodeGoesIntoItsBoxes,
	textWaitsForTheFocusAndNeverLandsElsewhere, anEmptyWebViewIsSaidToBeWhy,
	hidingTheKeyboardNeverGoesBack, scrollingKeepsOffTheKeyboardAndFollowsRotation, slidersTakeAPercentage,
	linksReachTheAppAsText, theClipboardAndTheThemeAreSet, whatAPhoneCannotDoFailsByName,
	someonesOwnDataIsKeptUnlessAsked, aMissingAppIsNamed, leavingTheAppIsNoCrash, aCrashIsReportedAsOne,
	promptsFollowThePolicyAndAlertsDoNot, deepTreesAreReadOrCalledCut, theLogAndVideoAreKept,
}

func TestAndroid(t *testing.T) {
	t.Parallel()
	site := serveGym(t)
	rig := testrig.Android(t, site)
	g := openGym(t, rig.Env, devices.Android, rig.Phones[0].Phone)
	g.site = site
	g.run(t, scenarios...)
	g.run(t, aToastBelongsToItsOwnTest, aURLAloneOpensInTheBrowser, anInstalledAppIsResetAndPrepared)
	g.run(t, aWindowWithNoRootIsAwaitedOrCalledMissing, textReachesAFieldInsideAFocusedView)
	t.Run("theDeviceIsChangedForOneTest", func(t *testing.T) { theDeviceIsChangedForOneTest(t, g, rig.Phones[0]) })
	t.Run("aLostDeviceIsToldAndItsSessionReplaced", func(t *testing.T) {
		survivesLoss(t, g, g.Unplug, func() { rig.Phones[0].Replug(t) })
	})
}

func TestIOS(t *testing.T) {
	t.Parallel()
	rig := testrig.IOS(t, serveGym(t))
	g := openGym(t, rig.Env, devices.IOS, rig.Phones[0].Phone)
	g.run(t, scenarios...)
	t.Run("aReadLeavesOutWhatCostsAndIsNotUsed", func(t *testing.T) {
		if source := string(g.start(t, phone.App{}).look().Source); strings.Contains(source, "accessible=") || !strings.Contains(source, "visible=") {
			t.Error(source)
		}
	})
	t.Run("aLostDeviceIsToldAndItsSessionReplaced", func(t *testing.T) { survivesLoss(t, g, g.Unplug, rig.Phones[0].Replug) })
}

// gym is a simulated phone, behind real Appium, that shows testdata/index.html.
type gym struct {
	*handset.Phone
	platform string
	site     string
	session  *phone.Session
	log      *logBuffer
}

func serveGym(t testing.TB) string {
	site := httptest.NewServer(http.FileServerFS(os.DirFS("testdata")))
	t.Cleanup(site.Close)
	return site.URL
}

func openGym(t *testing.T, env []string, platform string, device *handset.Phone) *gym {
	g := &gym{Phone: device, platform: platform, log: &logBuffer{}}
	g.session = connect(t, env, platform, phone.Options{Log: g.log, Progress: os.Stderr})
	return g
}

func (g *gym) run(t *testing.T, scenarios ...scenario) {
	for _, s := range scenarios {
		name := runtime.FuncForPC(reflect.ValueOf(s).Pointer()).Name()
		t.Run(name[strings.LastIndex(name, ".")+1:], func(t *testing.T) { s(t, g) })
	}
}

func (g *gym) start(t *testing.T, app phone.App) user {
	t.Helper()
	app.ID = demo
	return start(t, g.session, app)
}

func (g *gym) inject(t *testing.T, change func(*faults)) {
	g.Inject(change)
	t.Cleanup(func() { g.Inject(func(f *faults) { *f = faults{} }) })
}

// spends fails the test if work makes more requests of the device than budget.
func (g *gym) spends(t *testing.T, budget int, work func()) {
	t.Helper()
	g.ResetStats()
	work()
	if requests := g.Stats().Requests; len(requests) == 0 || len(requests) > budget {
		t.Errorf("want from 1 to %d requests, got %q", budget, requests)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.text)
}
