package usbmux

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"

	"howett.net/plist"
)

const lockdownPort = 62078

// Facts are what a phone tells any computer, trusted or not.
type Facts struct{ DeviceName, ProductType, ProductVersion string }

// Facts asks the phone itself, so it also shows that the phone answers.
func (c Client) Facts(ctx context.Context, udid string) (Facts, error) {
	conn, err := c.Dial(ctx, udid, lockdownPort)
	if err != nil {
		return Facts{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	var answer struct {
		Error string
		Value Facts
	}
	var size uint32
	body, err := plist.Marshal(map[string]string{"Label": "tapfarm", "Request": "GetValue"}, plist.XMLFormat)
	if err == nil {
		_, err = conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
	}
	if err == nil {
		err = binary.Read(conn, binary.BigEndian, &size)
	}
	if err == nil {
		err = readPlist(conn, int64(size), &answer)
	}
	if err != nil {
		return Facts{}, cmp.Or(ctx.Err(), err)
	}
	if answer.Error != "" {
		return Facts{}, fmt.Errorf("the phone said %s", answer.Error)
	}
	return answer.Value, nil
}
