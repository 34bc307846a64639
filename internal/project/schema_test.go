package project_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"tapfarm/internal/project"
)

var update = flag.Bool("update", false, "rewrite the schemas in docs/schema")

func schemaPath(kind string) string { return "../../docs/schema/" + kind + ".json" }

func TestPublishedSchemasAreCurrent(t *testing.T) {
	for _, kind := range project.SchemaKinds() {
		schema, err := project.Schema(kind)
		check(t, err)
		if *update {
			check(t, os.WriteFile(schemaPath(kind), schema, 0o644))
		}
		if published, _ := os.ReadFile(schemaPath(kind)); !bytes.Equal(published, schema) {
			t.Errorf("%s is out of date; run `go test ./internal/project -update`", schemaPath(kind))
		}
	}
}

func validate(t *testing.T, kind string, content []byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath(kind))
	check(t, err)
	asJSON, err := yaml.YAMLToJSON(content)
	check(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	check(t, err)
	return schema.Validate(value)
}

func TestSchemasAcceptTheSampleProjects(t *testing.T) {
	for kind, pattern := range map[string]string{"config": "agent-qa.*.yaml", "test": "tests/*.yaml", "suite": "suites/*.yaml", "hooks": "hooks.yaml"} {
		paths, _ := filepath.Glob("../cli/testdata/agent-qa/*/" + pattern)
		if len(paths) == 0 {
			t.Errorf("no sample matches %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			check(t, err)
			if err := validate(t, kind, content); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestSchemasRejectMistakes(t *testing.T) {
	for _, content := range []string{"name: A\n", oneStep + "tag: a\n", oneStep + "meta: {timeout: 30}\n", oneStep + "use: {browser: {name: ie}}\n"} {
		if validate(t, "test", []byte(content)) == nil {
			t.Errorf("the schema accepts %q", content)
		}
	}
}
