package android

import (
	"context"
	"errors"
	"net"
	"strings"
)

// devTools connects to the socket that an app opens once it has made its WebViews debuggable.
func (p *phone) devTools(ctx context.Context, appID string) (net.Conn, error) {
	out, err := p.try(ctx, "pidof", appID)
	if err != nil {
		return nil, err
	}
	err = errors.New(appID + " is not running")
	for pid := range strings.FieldsSeq(out) { // one for each user that runs it
		var conn net.Conn
		if conn, err = p.platform.client.Dial(ctx, p.device.ID, "localabstract:webview_devtools_remote_"+pid); err == nil {
			return conn, nil
		}
	}
	return nil, err
}
