package project

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
)

func (u Unit) tagged(tags []string) bool {
	for _, test := range u.Tests {
		for _, tag := range test.Tags {
			if slices.ContainsFunc(tags, func(wanted string) bool { return strings.EqualFold(wanted, tag) }) {
				return true
			}
		}
	}
	return false
}

// withoutSuitesTests drops the lone tests that a suite runs already.
func withoutSuitesTests(units []Unit) []Unit {
	inSuite := map[string]bool{}
	for _, unit := range units {
		for _, test := range unit.Tests {
			inSuite[test.Path] = inSuite[test.Path] || unit.Suite != nil
		}
	}
	return slices.DeleteFunc(units, func(u Unit) bool { return u.Suite == nil && inSuite[u.Tests[0].Path] })
}

// checkIDs refuses two files with one id, which would share their history and memory.
func checkIDs(units []Unit) error {
	files := map[string]string{}
	for _, unit := range units {
		for _, test := range unit.Tests {
			if other, taken := files[test.ID]; taken && other != test.File {
				return fault.Refused("%s and %s have the same test-id, %q", other, test.File, test.ID).Remedy("Change or remove one.")
			}
			files[test.ID] = test.File
		}
	}
	return nil
}

func shard(units []Unit, which string) ([]Unit, error) {
	if which == "" {
		return units, nil
	}
	first, second, _ := strings.Cut(which, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, fault.Refused("%q is not a shard", which).Remedy("Write it as i/n, from 1/n to n/n.")
	}
	mine := []Unit{}
	for i, unit := range units {
		if i%count == index-1 {
			mine = append(mine, unit)
		}
	}
	return mine, nil
}
