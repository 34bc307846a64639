package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/baselines"
	"tapfarm/internal/testkit/generated"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// wireTypes are the structs that the pages read, by their names there. Those inside them keep their Go names.
var wireTypes = map[string]any{
	"About": about{}, "Problem": ops.Problem{}, "Validation": ops.Validation{}, "Model": ops.ModelStatus{},
	"Run": result.Run{}, "Event": result.Event{}, "LogEntry": screen.LogEntry{},
	"Ongoing": history.Ongoing{}, "Progress": history.Progress{}, "Trends": history.Trends{},
	"Heal": planner.Heal{}, "PendingPicture": baselines.Pending{}, "Memo": planner.Memo{}, "Entity": planner.Entity{},
	"Session": ops.SessionInfo{}, "Frame": frame{}, "Offer": offer{}, "Device": devices.Device{},
	"Exploration": findings.Report{}, "Explored": findings.Summary{}, "PersonaOutcome": findings.Outcome{},
	"Agent": api.Agent{}, "FarmDevice": api.Device{}, "Job": api.Job{}, "JobEvent": api.Event{}, "TaskCounts": api.Counts{},
	"Task": api.Task{}, "Token": api.Token{}, "FarmTrends": api.Trends{}, "EarlierResult": api.EarlierResult{},
	"AgentWindow": agentState{}, "AgentStatus": farm.AgentStatus{},
}

// wireAliases are the types whose JSON, or whose set of values, reflection does not show.
var wireAliases = map[reflect.Type]string{
	reflect.TypeFor[time.Time]():         "string",
	reflect.TypeFor[screen.Point]():      "[x: number, y: number]",
	reflect.TypeFor[screen.Rect]():       "Rect",
	reflect.TypeFor[result.Verdict]():    "State",
	reflect.TypeFor[findings.Severity](): "Severity",
	reflect.TypeFor[api.State]():         union(api.Queued, api.Running, api.Done, api.Cancelled),
	reflect.TypeFor[findings.Ending]():   union(findings.Explored, findings.OutOfSteps, findings.OutOfTime, findings.Interrupted, findings.Failed),
}

const wireHead = `// The JSON that the pages read. Generated from the Go types by: go test ./internal/dashboard -update
declare namespace Wire {
  /** A verdict, or how far something without one has come. */
  type State = %s;
  type Counts = Partial<Record<State, number>>;
  type Severity = %s;
  type Rect = [left: number, top: number, right: number, bottom: number];
`

func TestWireTypesAreCurrent(t *testing.T) {
	d := declarations{t: t, names: maps.Clone(wireAliases), bodies: map[string]string{}}
	for name, value := range wireTypes {
		d.names[reflect.TypeOf(value)] = name
	}
	for name, value := range wireTypes {
		d.declare(name, reflect.TypeOf(value))
	}
	text := fmt.Sprintf(wireHead,
		union(result.Passed, result.Healed, result.Flaky, result.Failed, result.Error, result.Skipped, "running", "queued", "cancelled"),
		union(findings.Critical, findings.Warning, findings.Info))
	for _, name := range slices.Sorted(maps.Keys(d.bodies)) {
		text += fmt.Sprintf("\n  interface %s {\n%s  }\n", name, d.bodies[name])
	}
	generated.Check(t, "wire.d.ts", text+"}\n")
}

func union[T ~string](values ...T) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, fmt.Sprintf("%q", value))
	}
	return strings.Join(quoted, " | ")
}

// declarations collects a TypeScript interface for each struct.
type declarations struct {
	t      *testing.T
	names  map[reflect.Type]string
	bodies map[string]string
}

func (d declarations) declare(name string, of reflect.Type) {
	if _, taken := d.bodies[name]; taken {
		d.t.Fatalf("two structs are called %s; give %s another name in wireTypes", name, of)
	}
	d.names[of], d.bodies[name] = name, ""
	for _, member := range d.members(of) {
		d.bodies[name] += "    " + member + ";\n"
	}
}

func (d declarations) members(of reflect.Type) (members []string) {
	for field := range of.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			members = append(members, d.members(field.Type)...)
			continue
		}
		if !field.IsExported() || name == "-" {
			continue
		}
		name, kind := cmp.Or(name, field.Name), d.typeOf(field.Type)
		if strings.Contains(options, "omit") {
			name += "?"
		} else if field.Type.Kind() == reflect.Pointer {
			kind += " | null"
		}
		members = append(members, name+": "+kind)
	}
	return members
}

func (d declarations) typeOf(of reflect.Type) string {
	if name, known := d.names[of]; known {
		return name
	}
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return d.typeOf(of.Elem())
	case kind == reflect.String, kind == reflect.Slice && of.Elem().Kind() == reflect.Uint8:
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Interface:
		return "unknown"
	case kind == reflect.Slice, kind == reflect.Array:
		return d.typeOf(of.Elem()) + "[]"
	case kind == reflect.Map && of.Key() == reflect.TypeFor[result.Verdict]():
		return "Partial<Record<State, " + d.typeOf(of.Elem()) + ">>"
	case kind == reflect.Map:
		return "Record<string, " + d.typeOf(of.Elem()) + ">"
	case kind == reflect.Struct && of.Name() == "":
		return "{ " + strings.Join(d.members(of), "; ") + " }"
	case kind == reflect.Struct:
		d.declare(strings.ToUpper(of.Name()[:1])+of.Name()[1:], of)
		return d.names[of]
	}
	return "number"
}
