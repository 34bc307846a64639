package memory

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestOurRecordsAndAgentQAObservationsLoad(t *testing.T) {
	m := Memory{Dir: "testdata"}
	records, problems := m.Load(m.Scopes()...)
	if len(records) != 2 || problems != nil {
		t.Fatalf("got %+v, %v", records, problems)
	}
	if r := records[0]; r.Kind != Observation || r.Trust != 0.5 || r.Body != "The banner leaves by itself." || r.Scope != Product("shop") {
		t.Errorf("the observation is %+v", r)
	}
	if r := records[1]; r.Kind != Route || r.To != "Delivery" || r.Trust != 0.65 {
		t.Errorf("the route is %+v", r)
	}
}

func TestABadFileIsNamedAndTheRestLoad(t *testing.T) {
	m := Memory{Dir: t.TempDir()}
	if err := m.Save(New(Suite("smoke"), Record{Kind: Slow, Title: "a\n---\nb"})); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"crlf.md": "\uFEFF---\r\ntitle: Fine\r\n---\r\n", "bare.md": "# Notes", "new.md": "---\nversion: 2\n---\n",
		"big.md": strings.Repeat("x", MaxRecordBytes+1),
	} {
		if err := os.WriteFile(filepath.Join(m.Dir, "suites", "smoke", name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	records, problems := m.Load(Suite("smoke"))
	if len(records) != 2 || records[0].ID != "crlf" || records[1].Title != "a\n---\nb" || len(problems) != 3 {
		t.Fatalf("got %+v, %v", records, problems)
	}
	for i, want := range []string{"bare.md:1: no front matter", "big.md is larger", "new.md has format 2"} {
		if !strings.Contains(problems[i].Error(), want) {
			t.Errorf("got %v, want %q", problems[i], want)
		}
	}
}

func TestAContradictedRecordGoes(t *testing.T) {
	m := Memory{Dir: t.TempDir()}
	record := New(Test("flows/log in.yaml"), Record{Kind: Route, From: "A", To: "B"})
	if _, gained := record.Confirmed(); gained {
		t.Error("confirming a new record would change its file")
	}
	for _, want := range []int{1, 1, 1, 0} {
		if err := m.Save(record); err != nil {
			t.Fatal(err)
		}
		if records, _ := m.Load(m.Scopes()...); len(records) != want {
			t.Fatalf("at trust %v there are %d records", record.Trust, len(records))
		}
		record = record.Contradicted()
	}
}

func TestAScopeHasALimitAndARecordStaysInItsFolder(t *testing.T) {
	m := Memory{Dir: t.TempDir()}
	dir := filepath.Join(m.Dir, Product("shop"))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for i := range MaxRecords {
		if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".md"), []byte("---\ntitle: x\n---\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := m.Save(New(Product("shop"), Record{Kind: Route})); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("got %v", err)
	}
	if records, _ := m.Load(Product("shop")); len(Surplus(records, 0.3)) != MaxRecords/10 {
		t.Error("pruning would make no room")
	}
	if err := m.Save(New("products/../..", Record{Kind: Route})); err == nil {
		t.Error("a record was written outside memory")
	}
}

func FuzzParseRecord(f *testing.F) {
	f.Add([]byte("---\nid: a\ntitle: b\ntrust: 0.5\n---\nbody"))
	f.Add([]byte("---\nversion: 1\nkind: procedure\nplan: {step: a, moves: [{do: tap}]}\n---\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if record, err := parseRecord("x.md", "tests/a", data); err == nil && record.ID == "" {
			t.Error("a record has no id")
		}
	})
}
