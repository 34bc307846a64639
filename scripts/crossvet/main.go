// Crossvet is `go vet` for another system, as set by GOOS and GOARCH. It runs the same analyzers, but reads
// dependencies as source: `go vet` would first compile them for that system, which takes minutes.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }
