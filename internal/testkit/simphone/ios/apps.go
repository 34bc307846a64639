package ios

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"regexp"
	"slices"
)

func (d *Device) installed(app string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, there := d.apps[app]
	return there
}

func (d *Device) describeApps(wanted string) dict {
	d.mu.Lock()
	defer d.mu.Unlock()
	apps := dict{}
	for id, folder := range d.apps {
		kind := "User"
		if id == safari {
			kind = "System"
		}
		if wanted == "" || wanted == "Any" || wanted == kind {
			apps[id] = dict{
				"CFBundleIdentifier": id, "CFBundleName": id, "CFBundleShortVersionString": "1.0", "CFBundleVersion": "1",
				"ApplicationType": kind, "Path": fmt.Sprintf("/private/var/containers/Bundle/Application/%d/%s.app", folder, id),
			}
		}
	}
	return apps
}

// installer is installation_proxy, which lists and removes apps.
func (d *Device) installer(ctx context.Context, conn net.Conn) {
	for {
		request, ok := d.receive(ctx, conn)
		if !ok {
			return
		}
		switch apps := d.describeApps(request.ClientOptions.ApplicationType); request.Command {
		case "Lookup":
			send(conn, dict{"Status": "Complete", "LookupResult": apps})
		case "Browse":
			list := slices.AppendSeq([]any{}, maps.Values(apps))
			send(conn, dict{"Status": "BrowsingApplications", "CurrentIndex": 0, "CurrentAmount": len(list), "Total": len(list), "CurrentList": list})
			send(conn, dict{"Status": "Complete"})
		case "Uninstall":
			d.mu.Lock()
			delete(d.apps, request.ApplicationIdentifier)
			d.mu.Unlock()
			if d.Erase(ctx, request.ApplicationIdentifier) != nil {
				return
			}
			send(conn, dict{"Status": "Complete"})
		default:
			d.Unknown("installation_proxy " + request.Command)
			send(conn, dict{"Error": "UnknownCommand"})
		}
	}
}

// conduit is streaming_zip_conduit, which installs an app. Whatever its code, it shows the phone's URL.
func (d *Device) conduit(ctx context.Context, conn net.Conn) {
	if _, ok := d.receive(ctx, conn); !ok {
		return
	}
	id, err := readBundleID(conn)
	if err == nil {
		err = d.Stop(ctx, id)
	}
	if err != nil {
		send(conn, dict{"InstallProgressDict": dict{"Error": "PackageInspectionFailed", "ErrorDescription": err.Error()}})
	} else {
		d.mu.Lock()
		d.installs++
		d.apps[id] = d.installs
		d.mu.Unlock()
		send(conn, dict{"Status": "DataComplete"})
	}
	_, _ = io.Copy(io.Discard, conn) // closing on unread bytes would lose the answer
}

var infoPlist = regexp.MustCompile(`^(Payload/[^/]+\.app/)?Info\.plist$`)

// readBundleID reads a zip stream, whose files are all stored, up to its central directory.
func readBundleID(stream io.Reader) (string, error) {
	const fileSignature = 0x04034b50
	var info struct{ CFBundleIdentifier string }
	for {
		var signature uint32
		if err := binary.Read(stream, binary.LittleEndian, &signature); err != nil {
			return "", err
		}
		if signature != fileSignature && info.CFBundleIdentifier == "" {
			return "", errors.New("failed to load Info.plist from the bundle")
		} else if signature != fileSignature {
			return info.CFBundleIdentifier, nil
		}
		var header struct {
			_                 [18]byte
			Size              uint32
			NameLength, Extra uint16
		}
		if err := binary.Read(stream, binary.LittleEndian, &header); err != nil {
			return "", err
		}
		name := make([]byte, int(header.NameLength)+int(header.Extra))
		_, err := io.ReadFull(stream, name)
		if err == nil && infoPlist.Match(name[:header.NameLength]) {
			err = readPlist(stream, header.Size, &info)
		} else if err == nil {
			_, err = io.CopyN(io.Discard, stream, int64(header.Size))
		}
		if err != nil {
			return "", err
		}
	}
}
