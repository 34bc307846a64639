// Package mutation measures healing from end to end. A test passes on an
// app; the app is then changed, and the test runs again with no
// model. It has to survive a drift, and to fail on a regression.
//
// A regression leaves the control working as before wherever it can, and its
// test stops at the changed step: no later assertion covers for a wrong heal.
//
//	go test ./bench/mutation                                 # a few cases, on the web
//	go test -tags full -timeout 2h -v -run Web ./bench/mutation
//	go test -tags full -timeout 2h -v -run Android ./bench/mutation
//
// Add -lock after the package to make every run with --update-lock.
package mutation
