// Package api holds the farm's wire types and a client for them. Fields may
// be added, never renamed or removed.
package api

import (
	"time"

	"tapfarm/internal/results/result"
)

// The kinds of job.
const (
	KindTests      = "tests"      // plain-language tests and suites
	KindPlaywright = "playwright" // @playwright/test specs
	KindExplore    = "explore"    // personas, as `tapfarm explore` sends them
	KindWebDriver  = "webdriver"  // a session of the hub, which only /wd/hub can start
)

// JobRequest is what a submitter asks for.
type JobRequest struct {
	Kind        string            `json:"kind,omitempty" maxLength:"40" doc:"tests (the default), playwright, explore, instrumentation or xctest"`
	Name        string            `json:"name,omitempty" maxLength:"200"`
	Files       map[string]string `json:"files,omitempty" doc:"The project's text files by relative path: tests, suites, config, locks, memory"`
	BinaryFiles map[string][]byte `json:"binaryFiles,omitempty" doc:"Other files, in base64"`
	Paths       []string          `json:"paths,omitempty" maxItems:"10000" doc:"The tests, suites or folders to run; all by default"`
	Tags        []string          `json:"tags,omitempty" maxItems:"100" doc:"Run only tests with one of these tags"`
	ExcludeTags []string          `json:"excludeTags,omitempty" maxItems:"100"`
	Select      string            `json:"select,omitempty" enum:"all,tests,suites" doc:"What to take from a folder. The default, all, is its suites and the tests that are in none"`
	Config      string            `json:"config,omitempty" maxLength:"512" doc:"The config's path among the files, if it has an unusual name"`

	Platform string     `json:"platform,omitempty" enum:"android,ios,web"`
	Target   string     `json:"target,omitempty" maxLength:"200" doc:"A target of the job's config"`
	URL      string     `json:"url,omitempty" maxLength:"4096"`
	App      string     `json:"app,omitempty" maxLength:"255" doc:"The id of an installed app"`
	AppFile  *AppFile   `json:"appFile,omitempty" doc:"An uploaded app to install first"`
	Builds   []Build    `json:"builds,omitempty" maxItems:"20" doc:"Uploaded apps that stand for the builds which the config's targets name"`
	Device   *Selector  `json:"device,omitempty"`
	Matrix   []Selector `json:"matrix,omitempty" maxItems:"50" doc:"Run every test once for each selector"`
	Fallback bool       `json:"fallback,omitempty" doc:"Run in a browser when no phone matches"`

	Variables map[string]string `json:"variables,omitempty" maxProperties:"200"`
	Seed      string            `json:"seed,omitempty" maxLength:"64" doc:"Decides the made-up values; the job's id by default"`
	Retries   *int              `json:"retries,omitempty" minimum:"0" maximum:"10"`
	Strict    bool              `json:"strict,omitempty" doc:"Forbid healing"`
	Locked    bool              `json:"locked,omitempty" doc:"Allow only the lock files' plans"`
	Record    bool              `json:"record,omitempty" doc:"Record video"`

	UpdateLock      bool   `json:"updateLock,omitempty" doc:"Return a new lock for each test that passes"`
	UpdateBaselines bool   `json:"updateBaselines,omitempty" doc:"Pass a picture check that has no baseline or differs from it, and return its picture"`
	NoMemory        bool   `json:"noMemory,omitempty"`
	EveryStep       bool   `json:"everyStep,omitempty" doc:"Take a screenshot of each step"`
	StepTimeoutMs   int64  `json:"stepTimeoutMs,omitempty" minimum:"0" maximum:"3600000"`
	Browser         string `json:"browser,omitempty" enum:"chromium,firefox,webkit"`
	Phone           bool   `json:"phone,omitempty" doc:"Make the browser emulate a phone"`

	Explore *Exploration `json:"explore,omitempty" doc:"Makes it a job of the kind explore"`
	Native  *NativeSuite `json:"native,omitempty" doc:"Makes it a job of the kind instrumentation or xctest"`

	Priority             int    `json:"priority,omitempty" minimum:"-100" maximum:"100" doc:"Higher goes first"`
	TimeoutSeconds       int    `json:"timeoutSeconds,omitempty" minimum:"0" maximum:"604800" doc:"From submission to the last result; 6 hours by default"`
	DeviceTimeoutSeconds int    `json:"deviceTimeoutSeconds,omitempty" minimum:"0" maximum:"604800" doc:"How long tests wait while no connected device matches; 5 minutes by default"`
	IdempotencyKey       string `json:"idempotencyKey,omitempty" maxLength:"200" doc:"Sending the same job with the same key again returns the first one"`
	Webhook              string `json:"webhook,omitempty" maxLength:"2048" doc:"A URL to tell when the job ends"`

	Ticket string            `json:"ticket,omitempty" maxLength:"200" doc:"Your own id for the job"`
	Cases  map[string]string `json:"cases,omitempty" maxProperties:"10000" doc:"Your own id for each test, by test id or file"`
}

// AppFile names an uploaded app.
type AppFile struct {
	SHA256 string `json:"sha256" pattern:"^[0-9a-f]{64}$"`
	Format string `json:"format" enum:"apk,apks,xapk,aab,ipa,zip"`
}

// Build is a target's app on one platform.
type Build struct {
	Target   string `json:"target" maxLength:"200"`
	Platform string `json:"platform" enum:"android,ios"`
	AppFile
}

// AppFiles lists the uploads that the job needs.
func (j *JobRequest) AppFiles() (files []AppFile) {
	if j.AppFile != nil {
		files = append(files, *j.AppFile)
	}
	if j.Native != nil {
		files = append(files, j.Native.TestApp)
	}
	for _, build := range j.Builds {
		files = append(files, build.AppFile)
	}
	return files
}

// Upload describes a stored app.
type Upload struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
}

// State is how far a job or task has come. A task is never Cancelled: it is
// Done, with skipped tests.
type State string

// The states.
const (
	Queued    State = "queued"
	Running   State = "running"
	Done      State = "done"
	Cancelled State = "cancelled"
)

// Job is a submitted job.
type Job struct {
	ID         string         `json:"id"`
	Kind       string         `json:"kind"`
	Name       string         `json:"name,omitempty"`
	Ticket     string         `json:"ticket,omitempty"`
	Submitter  string         `json:"submitter"`
	RerunOf    string         `json:"rerunOf,omitempty" doc:"The job that this one repeats"`
	Priority   int            `json:"priority"`
	Place      int            `json:"place,omitempty" doc:"While tasks wait: 1 if the next free device is this job's, and one more for each job before it. Left out of lists"`
	State      State          `json:"state" enum:"queued,running,done,cancelled"`
	Waiting    string         `json:"waiting,omitempty" doc:"Why no device can take some of its tests"`
	Tasks      Counts         `json:"tasks"`
	Verdict    result.Verdict `json:"verdict,omitempty"`
	CreatedAt  time.Time      `json:"createdAt"`
	FinishedAt time.Time      `json:"finishedAt,omitzero" required:"false"`
	Result     *result.Run    `json:"result,omitempty" doc:"Once the job has ended; left out of lists and events"`
}

// Counts are a job's tasks by state.
type Counts struct {
	Queued  int `json:"queued"`
	Running int `json:"running"`
	Done    int `json:"done"`
}

// JobPage is a part of the list of jobs, newest first.
type JobPage struct {
	Jobs []Job  `json:"jobs"`
	Next uint64 `json:"next,omitempty" doc:"The cursor of the next page"`
}

// Task is what one device runs at a go: a test, or a whole suite.
type Task struct {
	Job      string        `json:"job"`
	Number   int           `json:"number"`
	File     string        `json:"file"`
	Selector Selector      `json:"selector"`
	State    State         `json:"state" enum:"queued,running,done"`
	Agent    string        `json:"agent,omitempty"`
	Device   string        `json:"device,omitempty"`
	Requeues []string      `json:"requeues" doc:"Why it went back to the queue, each time"`
	Planned  []PlannedTest `json:"planned" doc:"The tests that it is to run, where those are known beforehand"`
	Tests    []result.Test `json:"tests"`
	Evidence []Evidence    `json:"evidence"`
	Listed   int           `json:"listed,omitempty" doc:"How many tests its phone listed in the whole of a native suite"`
}

// PlannedTest is what is known of a test before it runs.
type PlannedTest struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	File  string `json:"file"`
	Suite string `json:"suite,omitempty"`
	Case  string `json:"case,omitempty"`
	Steps int    `json:"steps,omitempty" doc:"How many it has"`
}

// TaskPage is a part of a job's tasks, in order.
type TaskPage struct {
	Tasks []Task `json:"tasks"`
	Next  uint64 `json:"next,omitempty" doc:"The cursor of the next page"`
}

// Evidence is a file that a task left.
type Evidence struct {
	Path   string `json:"path" doc:"As the job's result names it"`
	Kind   string `json:"kind" doc:"screenshot, picture, screen, log, video, trace, test or attachment"`
	Job    string `json:"job"`
	Task   int    `json:"task"`
	Test   string `json:"test,omitempty"`
	Step   int    `json:"step,omitempty" doc:"Counted from 1"`
	Ticket string `json:"ticket,omitempty"`
	Case   string `json:"case,omitempty"`
}

// The types of Event.
const (
	TaskStarted  = "task-started"
	TaskProgress = "task-progress"
	TaskRequeued = "task-requeued"
	TaskFinished = "task-finished"
	JobWaiting   = "job-waiting"
	JobFinished  = "job-finished"
)

// Event is a piece of a job's live progress, and the body of a webhook.
type Event struct {
	ID       string        `json:"id,omitempty"`
	Type     string        `json:"type"`
	Job      string        `json:"job"`
	Ticket   string        `json:"ticket,omitempty"`
	Task     *int          `json:"task,omitempty"`
	Agent    string        `json:"agent,omitempty"`
	Device   string        `json:"device,omitempty"`
	Text     string        `json:"text,omitempty"`
	Progress *result.Event `json:"progress,omitempty"`
	Tests    []result.Test `json:"tests,omitempty"`   // in TaskFinished, unless they are very long
	Summary  *Job          `json:"summary,omitempty"` // in JobFinished
}
