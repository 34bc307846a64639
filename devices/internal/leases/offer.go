package leases

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"
)

// handover is how long an idle holder may take to close its session and put the device back.
const handover = 30 * time.Second

// Offer says that the holder is idle. An offer is a file, and whoever removes it has won the device.
func (e Entry) Offer() (claimed, withdraw func() bool) {
	if os.WriteFile(e.base+".idle", nil, 0o644) != nil {
		return func() bool { return false }, func() bool { return true } // others wait, as for any holder
	}
	return func() bool {
		_, err := os.Stat(e.base + ".idle")
		return errors.Is(err, fs.ErrNotExist)
	}, e.takeOffer
}

func (e Entry) takeOffer() bool { return os.Remove(e.base+".idle") == nil }

// LockOrClaim is Lock, which also takes the entry over from a holder that has offered it.
func (e Entry) LockOrClaim(ctx context.Context) (unlock func() error, err error) {
	unlock, err = e.Lock(ctx)
	// With the lock free, this clears away the offer of a holder that has left.
	if offered := e.takeOffer(); offered {
		for giveUp := time.Now().Add(handover); errors.Is(err, ErrHeld) && time.Now().Before(giveUp); {
			unlock, err = e.Lock(ctx)
		}
	}
	return unlock, err
}
