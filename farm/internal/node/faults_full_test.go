//go:build full

package node_test

import (
	"cmp"
	"os"
	"strconv"
	"testing"
)

func TestKillsLoseNothingOfAThousand(t *testing.T) {
	killDuring(t, 1000, 24, must(strconv.ParseUint(cmp.Or(os.Getenv("TAPFARM_SEED"), "1"), 10, 64)))
}
