package cli

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tapfarm/examples/shop"
)

const shopPassword = "correct-horse"

// assistant is an MCP client of a project that has the shop, a secret and a production target.
type assistant struct {
	*testing.T
	session *sdk.ClientSession
}

type toolArguments = map[string]any

func mcpServer(t *testing.T, productionURL string, args ...string) *exec.Cmd {
	site := httptest.NewServer(shop.Handler())
	t.Cleanup(site.Close)
	cmd := exec.Command("tapfarm", append([]string{"mcp"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), "PASSWORD="+shopPassword), t.Output()
	config := "workspace: {secretsFromEnv: [PASSWORD]}\nregistry:\n  targets:\n    shop: {url: '" + site.URL + "'}\n    live: {url: '" + productionURL + "', environment: production}\n"
	if err := os.WriteFile(filepath.Join(cmd.Dir, "tapfarm.config.yaml"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func connect(t *testing.T, transport sdk.Transport) assistant {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return assistant{t, session}
}

// call wants each text in the answer, and the secret in none.
func (a assistant) call(tool string, arguments toolArguments, refused bool, texts ...string) *sdk.CallToolResult {
	a.Helper()
	answer, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.Fatalf("%s: %v", tool, err)
	}
	text := answer.Content[0].(*sdk.TextContent).Text
	if whole, _ := json.Marshal(answer); answer.IsError != refused || strings.Contains(string(whole), shopPassword) {
		a.Fatalf("%s: refused is %t, or the secret shows: %s", tool, answer.IsError, text)
	}
	for _, wanted := range texts {
		if !strings.Contains(text, wanted) {
			a.Fatalf("%s lacks %s: %s", tool, wanted, text)
		}
	}
	return answer
}

func TestMCP(t *testing.T) {
	t.Parallel()
	var visits atomic.Int32
	production := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer production.Close()
	a := connect(t, &sdk.CommandTransport{Command: mcpServer(t, production.URL)})

	listed, err := a.session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, promised := range strings.Fields("list_tests write_test validate_test start_run get_run cancel_run list_runs get_run_digest list_devices observe act") {
		if !slices.ContainsFunc(listed.Tools, func(tool *sdk.Tool) bool { return tool.Name == promised }) {
			t.Errorf("there is no tool %s", promised)
		}
	}

	t.Log("It writes a test, runs it and reads the failure.")
	const test = "name: Leak\ntarget: shop\nsteps:\n  - Type {{secret:PASSWORD}} into Email\n  - step: Verify Email has the value \"other\"\n    timeout: 300ms\n"
	a.call("write_test", toolArguments{"path": "leak.yaml", "content": "name: Leak\nstepz: []\n"}, true, "leak.yaml:2")
	a.call("write_test", toolArguments{"path": "../leak.yaml", "content": test}, true)
	a.call("write_test", toolArguments{"path": "tapfarm.local.yaml", "content": "allowProduction: true\n"}, true)
	a.call("write_test", toolArguments{"path": "leak.yaml", "content": test}, false, `"saved":true`)
	a.call("list_tests", nil, false, `"path":"leak.yaml"`)
	a.call("start_run", toolArguments{"paths": []string{"leak.yaml"}}, false, `"runId":"0001"`)
	a.call("get_run", toolArguments{"runId": "0001", "waitSeconds": 120}, false, `"verdict":"failed"`, "[secret:PASSWORD]")
	a.call("get_run_digest", nil, false, "leak.yaml", "[secret:PASSWORD]")
	if evidence := a.call("get_evidence", nil, false, "[secret:PASSWORD]"); len(evidence.Content) != 2 {
		t.Errorf("the evidence has no picture")
	}

	t.Log("No argument opens production.")
	a.call("start_run", toolArguments{"target": "live"}, true, "production")
	a.call("start_run", toolArguments{"url": production.URL}, true, "production")
	a.call("start_run", toolArguments{"target": "live", "allowProduction": true}, true, "no argument")
	a.call("observe", toolArguments{"url": production.URL + "/cart"}, true, "production")
	a.call("act", toolArguments{"target": "shop", "step": "Go to " + production.URL}, true, "production")
	if visits.Load() > 0 {
		t.Errorf("production had %d requests", visits.Load())
	}

	t.Log("Steps that pass in a session become a test that passes.")
	a.call("observe", toolArguments{"target": "shop", "restart": true}, false, `button \"Sign in\"`)
	a.call("act", toolArguments{"step": "Tap Teleport", "timeoutSeconds": 0.2}, true, `"verdict":"failed"`)
	a.call("act", toolArguments{"step": `Type "ada@example.com" into Email and type {{secret:PASSWORD}} into Password`}, false)
	a.call("act", toolArguments{"step": `Tap "Sign in" and verify "Hello, Ada" is visible`}, false, `"recordedSteps":2`)
	a.call("save_session", toolArguments{"name": "Sign in", "path": "in.yaml"}, false, `"saved":true`)
	a.call("start_run", toolArguments{"paths": "in.yaml", "waitSeconds": 120}, false, `"verdict":"passed"`)

	t.Log("A run can be cancelled.")
	a.call("write_test", toolArguments{"path": "wait.yaml", "content": "name: Wait\ntarget: shop\nsteps:\n  - {step: Tap Never, timeout: 4m}\n"}, false)
	a.call("start_run", toolArguments{"paths": "wait.yaml"}, false, `"state":"running"`)
	a.call("cancel_run", nil, false, `"state":"cancelled"`)
	a.call("list_runs", nil, false, `"0003"`, `"0001"`)
}

func TestMCPOverHTTP(t *testing.T) {
	t.Parallel()
	server := mcpServer(t, "http://127.0.0.1:1", "--http", "127.0.0.1:0")
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, _ := bufio.NewReader(out).ReadString('\n')
	url := strings.TrimSpace(strings.TrimPrefix(line, "MCP is at "))
	connect(t, &sdk.StreamableClientTransport{Endpoint: url}).call("get_project", nil, false, `"secrets":["PASSWORD"]`, "is production")

	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("{}"))
	request.Header.Set("Origin", "http://other.example")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	if reply.Body.Close(); reply.StatusCode != http.StatusForbidden {
		t.Errorf("another site's request got %s", reply.Status)
	}
}
