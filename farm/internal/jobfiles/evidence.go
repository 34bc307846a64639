package jobfiles

import (
	"iter"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

// Named yields every path of a file that these results hold, with what the file is.
func Named(tests []result.Test) iter.Seq2[*string, api.Evidence] {
	return func(yield func(*string, api.Evidence) bool) {
		for i := range tests {
			if !namedIn(&tests[i], yield) {
				return
			}
		}
	}
}

func namedIn(test *result.Test, yield func(*string, api.Evidence) bool) bool {
	more := true
	offer := func(kind string, step int, paths ...*string) {
		for _, path := range paths {
			more = more && (*path == "" || yield(path, api.Evidence{Path: *path, Kind: kind, Test: test.ID, Step: step}))
		}
	}
	offer("log", 0, &test.Log)
	offer("video", 0, &test.Video)
	for i := range test.OnFailure {
		offer("log", 0, &test.OnFailure[i].Log)
	}
	for i := range test.Steps {
		step := &test.Steps[i]
		offer("screenshot", i+1, &step.Screenshot)
		offer("screen", i+1, &step.Screen)
		for j := range step.Pictures {
			p := &step.Pictures[j]
			offer("picture", i+1, &p.Before, &p.After, &p.Difference)
		}
	}
	return more
}
