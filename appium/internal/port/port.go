// Package port hands out loopback TCP ports for other programs to listen on.
package port

import (
	"fmt"
	"math/rand/v2"
	"net"
)

// The range lies below the ports that systems give to outgoing connections.
const first, count = 21000, 4000

// Claim is a TCP port that was free, and that no other tapfarm process is given until Release.
type Claim struct {
	Number int
	// The UDP port of the same number is the lock: it holds across users, and dies with its process.
	lock *net.UDPConn
}

// Take claims a port.
func Take() (*Claim, error) {
	loopback, start := net.IPv4(127, 0, 0, 1), rand.N(count)
	for i := range count {
		number := first + (start+i)%count
		lock, err := net.ListenUDP("udp4", &net.UDPAddr{IP: loopback, Port: number})
		if err != nil {
			continue
		}
		if probe, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: loopback, Port: number}); err == nil {
			probe.Close()
			return &Claim{Number: number, lock: lock}, nil
		}
		lock.Close()
	}
	return nil, fmt.Errorf("no free loopback port from %d to %d", first, first+count-1)
}

// Release gives the port up. It does nothing to a nil Claim.
func (c *Claim) Release() {
	if c != nil {
		c.lock.Close()
	}
}
