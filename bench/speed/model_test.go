package speed

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkRealModel gives a goal to the model that TAPFARM_BENCH_MODEL_URL serves. The test follows the goal with
// a literal check, so a model that is too small for it must fail the test, and not pass it.
func BenchmarkRealModel(b *testing.B) {
	server := os.Getenv("TAPFARM_BENCH_MODEL_URL")
	if server == "" {
		b.Fatal("set TAPFARM_BENCH_MODEL_URL to an OpenAI-compatible server, such as llama-server's http://127.0.0.1:8080/v1")
	}
	config := fmt.Sprintf("registry: {llms: [{name: real, provider: openai-compatible, model: default, baseURL: %q}]}\n", server)
	url, f := serve(b, http.FileServer(http.Dir("testdata/replay"))), figures{}
	for b.Loop() {
		dir := b.TempDir()
		must(b, os.CopyFS(dir, os.DirFS("testdata/replay")))
		must(b, os.WriteFile(filepath.Join(dir, "tapfarm.config.yaml"), []byte(config), 0o644))
		output, _ := tapfarm(b, dir, "goal.yaml", "--url", url).Output() // the result says how it ended
		run := measured{output: output}.run(b)
		if run.Model.InputTokens == 0 {
			b.Fatalf("the model never answered: %s", run.Tests[0].Error)
		}
		b.Log(run.Verdict, run.Tests[0].Error)
		f.add("calls", float64(run.Model.Calls))
		f.add("tokens", float64(run.Model.InputTokens+run.Model.OutputTokens))
		f.add("passed", float64(run.Counts()["passed"]))
	}
	f.report(b)
}
