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
			test := &tests[i]
			offer := func(path *string, kind string, step int) bool {
				return *path == "" || yield(path, api.Evidence{Path: *path, Kind: kind, Test: test.ID, Step: step})
			}
			if !offer(&test.Log, "log", 0) || !offer(&test.Video, "video", 0) {
				return
			}
			for j := range test.OnFailure {
				if !offer(&test.OnFailure[j].Log, "log", 0) {
					return
				}
			}
			for j := range test.Steps {
				if step := &test.Steps[j]; !offer(&step.Screenshot, "screenshot", j+1) || !offer(&step.Screen, "screen", j+1) {
					return
				}
				for k := range test.Steps[j].Pictures {
					if p := &test.Steps[j].Pictures[k]; !offer(&p.Before, "picture", j+1) || !offer(&p.After, "picture", j+1) || !offer(&p.Difference, "picture", j+1) {
						return
					}
				}
			}
		}
	}
}
