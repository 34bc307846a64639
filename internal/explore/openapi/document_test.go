package openapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const (
	swagger = `{"swagger": "2.0", "basePath": "/v2/", "paths": {"/a b/{id}": {"put": {
		"parameters": [{"name": "id", "in": "path", "type": "integer", "minimum": 4, "exclusiveMinimum": true}, {"name": "b", "in": "body", "schema": {"$ref": "#/definitions/T"}}],
		"responses": {"200": {"schema": {"$ref": "#/definitions/T"}}}}}},
		"definitions": {"T": {"required": ["tags"], "properties": {"self": {"$ref": "#/definitions/T"}, "tags": {"type": "array", "items": {"enum": ["x"]}}}}}}`
	modern = `
openapi: 3.1.0
servers: [{url: "https://{host}/{version}", variables: {host: {default: api.example}, version: {default: v2}}}]
paths:
  /a b/{id}:
    parameters: [{name: id, in: path, schema: {type: [integer, "null"], exclusiveMinimum: 4}}]
    put:
      requestBody: {content: {text/plain: {}, application/json: {schema: &t {required: [tags], properties: {tags: {type: array, items: {const: x}}}}}}}
      responses: {2XX: {content: {application/problem+json: {schema: *t}}}}
`
)

var sampler = Sampler{Text: func(name, _, _ string) string { return name }}

func TestVersionsReadAlike(t *testing.T) {
	for _, text := range []string{swagger, modern} {
		d, err := parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		op := d.Operations[0]
		body, _ := json.Marshal(sampler.Sample("", op.Body))
		if got := fmt.Sprint(d.BasePath, " ", op, " ", sampler.Sample("id", op.Parameters[0].Schema), " ", string(body)); got != `/v2 PUT /a b/{id} 5 {"tags":["x"]}` {
			t.Error(got)
		}
		if breach, err := d.Check(op, 200, body); breach != nil || err != nil {
			t.Errorf("its own sample: %v, %v", breach, err)
		}
		if breach, err := d.Check(op, 200, []byte(`{"tags": ["x", 1]}`)); err != nil || breach == nil || breach.Field != "tags.1" {
			t.Errorf("a wrong item: %v, %v", breach, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := "openapi: 3.0.0\na0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for text, want := range map[string]string{
		"name: a test": "no OpenAPI document", "openapi: 3.0.0": "no operation", "openapi: 3.0.0\npaths: [": "[2:", bomb: "more than 1000000 values",
		"openapi: " + strings.Repeat("[", 100_000): "levels",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOpensNoOtherFile(t *testing.T) {
	d, _ := parse([]byte(strings.ReplaceAll(swagger, `"200": {"schema": {"$ref": "#/definitions/T"`, `"200": {"schema": {"$ref": "other.json"`)))
	if _, err := d.Check(d.Operations[0], 200, []byte("{}")); err == nil {
		t.Error("a reference to another file was taken as checked")
	}
}

// withReply is a document whose one operation answers with that schema.
func withReply(version, schema string) string {
	return fmt.Sprintf(`
openapi: %s
info: {title: 7, version: 1.0}
servers: [{url: "http://a:{port}/v1", variables: {port: {default: 80}}}]
paths:
  /a/{id}:
    get:
      parameters: [{name: id, in: path, example: 1234567, schema: {type: integer}}, {$ref: "common.yaml#/page"}]
      responses: {200: {description: 200, content: {application/json: {schema: %s}}}, 404: {$ref: "#/nowhere"}}
components:
  schemas:
    Loop: {$ref: "#/components/schemas/Loop"}
    Pet: {type: object, required: [id], properties: {id: {type: integer}, title: {type: string}, mate: {$ref: "#/components/schemas/Pet"}}}
`, version, schema)
}

func TestRepliesAgainstSchemasAsPeopleWriteThem(t *testing.T) {
	const pet = `{$ref: "#/components/schemas/Pet"}`
	for _, c := range []struct{ schema, reply, want string }{
		{pet, `{"id": 1, "mate": {"id": 2}}`, "fits"},
		{pet, `{"id": 1, "mate": {"id": "2"}}`, "at mate.id"},
		{pet, `{"id": 1, "title": 5}`, "at title"},
		{pet, `<html>`, "at "},
		{`{type: array, items: {allOf: [` + pet + `]}}`, `[{"id": 1}, {"id": null}]`, "at 1.id"},
		{`{properties: {a: {oneOf: [` + pet + `]}}}`, `{"a": {"id": true}}`, "at a.id"},
		{`{properties: {a: {type: string, nullable: true}, b: {}, c: {description: any}}}`, `{"a": null, "b": null, "c": null}`, "fits"},
		{`{required: [pin], properties: {pin: {type: string, writeOnly: true}}}`, `{}`, "fits"},
		{`{properties: {a: {type: string, required: true}}}`, `{"a": 1}`, "at a"},
		{`{properties: {a: {$ref: "other.yaml#/A"}}}`, `{}`, "unusable"},
		{`{properties: {a: {$ref: "#/components/schemas/Gone"}}}`, `{}`, "unusable"},
		{`{$ref: "#/components/schemas/Loop"}`, `{}`, "unusable"},
		{`{type: string, pattern: "^(?!a)"}`, `"b"`, "unusable"},
	} {
		for _, version := range []string{"3.0", "3.1.0"} {
			d, err := parse([]byte(withReply(version, c.schema)))
			if err != nil {
				t.Fatalf("%s %s: %v", version, c.schema, err)
			}
			op, got := d.Operations[0], "fits"
			if id := fmt.Sprint(sampler.Sample("id", op.Parameters[0].Schema)); id != "1234567" || d.BasePath != "/v1" || !op.Documents(404) {
				t.Fatalf("id %s, under %s", id, d.BasePath)
			}
			breach, err := d.Check(op, 200, []byte(c.reply))
			if err != nil {
				got = "unusable"
			} else if breach != nil {
				got = "at " + breach.Field
			}
			if got != c.want {
				t.Errorf("%s %s with %s: %s (%v, %v)", version, c.schema, c.reply, got, breach, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(swagger)
	f.Add(modern)
	f.Add(withReply("3.0.3", `{$ref: "#/components/schemas/Pet"}`))
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parse([]byte(text))
		if err != nil {
			t.Skip()
		}
		for _, op := range d.Operations {
			body, _ := json.Marshal(Sampler{Full: true, Text: sampler.Text}.Sample("", op.Body))
			_, _ = d.Check(op, 200, body)
		}
	})
}
