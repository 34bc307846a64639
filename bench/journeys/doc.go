// Package journeys scores whole tests, written without sight of tapfarm, on apps that are made of other people's UI kits.
//
//	go test -tags full -timeout 2h -v ./bench/journeys [-run 'Web/ionic']
//
// Each folder of apps holds one app, its journeys, and bugs.json, which says at which step a journey must fail
// when the app is opened with ?bug=NAME. All of them are model-written.
package journeys
