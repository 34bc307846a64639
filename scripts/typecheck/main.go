// Typecheck reports the compile errors that the project and its tests have on the system that GOOS and GOARCH name.
// `go build` and `go vet` would first compile every dependency for that system, which takes minutes.
// This reads only the declarations of dependencies.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	root, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	parse := func(files *token.FileSet, path string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(path, root+string(os.PathSeparator)) {
			dropBodies(file)
		}
		return file, err
	}
	const mode = packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesSizes
	own, err := packages.Load(&packages.Config{Mode: mode, Tests: true, BuildFlags: os.Args[1:], ParseFile: parse}, "./...")
	if err != nil || len(own) == 0 {
		log.Fatalf("no packages were loaded: %v", err)
	}
	code := 0
	for _, p := range own {
		if strings.HasSuffix(p.ID, ".test") {
			continue // go test's own main package
		}
		for _, problem := range p.Errors {
			fmt.Fprintln(os.Stderr, problem)
			code = 1
		}
	}
	os.Exit(code)
}

func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}
