// Package script is the JavaScript that reads and prepares a page from inside it.
package script

import (
	"embed"
	"regexp"
	"strings"
)

//go:embed *.js
var files embed.FS

// Source installs the page's end of the adapter. It must run in every
// document before the document's own scripts. The files are modules, so that
// they can be type-checked; a page gets them as one function body, main.js last.
func Source() string {
	var body strings.Builder
	for _, name := range []string{"vocabulary", "geometry", "dom", "watch", "pending", "press", "describe", "text", "hover", "looks", "legible", "tree", "reach", "observe", "input", "scroll", "audit", "main"} {
		module, err := files.ReadFile(name + ".js")
		if err != nil {
			panic(err) // the names above are embedded
		}
		body.Write(module)
	}
	moduleSyntax := regexp.MustCompile(`(?m)^(import [^;]*;|export )`)
	return "(() => {\n'use strict';\n" + moduleSyntax.ReplaceAllString(body.String(), "") + "})();"
}

// Call is an expression that takes [name, arguments as JSON] and runs that
// entry of main.js. It yields JSON, or null in a document that lacks Source.
const Call = `([name, args]) => globalThis[Symbol.for('tapfarm')]?.call(name, args) ?? null`

// Element is an expression that takes a ref and yields its element.
const Element = `ref => globalThis[Symbol.for('tapfarm')].element(ref)`
