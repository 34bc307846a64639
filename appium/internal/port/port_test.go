package port

import (
	"net"
	"testing"
)

func TestClaimsAreDistinctAndFreeToListenOn(t *testing.T) {
	taken := map[int]bool{}
	// Among this many picks by chance alone, two would be the same.
	for range 300 {
		claim, err := Take()
		if err != nil {
			t.Fatal(err)
		}
		defer claim.Release()
		if taken[claim.Number] {
			t.Fatalf("port %d was given twice", claim.Number)
		}
		taken[claim.Number] = true
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: claim.Number})
		if err != nil {
			t.Fatal(err)
		}
		listener.Close()
	}
}
