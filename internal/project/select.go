package project

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
)

// withoutSuitesTests drops the lone tests that a suite runs already.
func withoutSuitesTests(tasks []Task) []Task {
	inSuite := map[string]bool{}
	for _, task := range tasks {
		for _, test := range task.Tests {
			inSuite[test.Path] = inSuite[test.Path] || task.Suite != nil
		}
	}
	return slices.DeleteFunc(tasks, func(u Task) bool { return u.Suite == nil && inSuite[u.Tests[0].Path] })
}

// checkIDs refuses two files with one id, which would share their history and memory.
func checkIDs(tasks []Task) error {
	files := map[string]string{}
	for _, task := range tasks {
		for _, test := range task.Tests {
			if other, taken := files[test.ID]; taken && other != test.File {
				return fault.Refused("%s and %s have the same test-id, %q", other, test.File, test.ID).Remedy("Change or remove one.")
			}
			files[test.ID] = test.File
		}
	}
	return nil
}

func shard(tasks []Task, which string) ([]Task, error) {
	if which == "" {
		return tasks, nil
	}
	first, second, _ := strings.Cut(which, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, fault.Refused("%q is not a shard", which).Remedy("Write it as i/n, from 1/n to n/n.")
	}
	mine := []Task{}
	for i, task := range tasks {
		if i%count == index-1 {
			mine = append(mine, task)
		}
	}
	return mine, nil
}
