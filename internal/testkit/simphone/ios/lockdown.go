package ios

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"maps"
	"net"
	"strings"

	"howett.net/plist"
)

const (
	lockdownPort  = 62078
	agentPort     = 8100
	screenPort    = 9100
	installerPort = 49200
	syslogPort    = 49201
	conduitPort   = 49202
)

var servicePorts = map[string]int{
	"com.apple.mobile.installation_proxy": installerPort, "com.apple.syslog_relay": syslogPort, "com.apple.streaming_zip_conduit": conduitPort,
}

type lockdownRequest struct {
	Request, Domain, Key, Service, HostID string
	Command, ApplicationIdentifier        string
	ClientOptions                         struct{ ApplicationType string }
}

// service is what listens on one of the phone's ports, or nil.
func (d *Device) service(port int, id identity) func(context.Context, net.Conn) {
	switch port {
	case lockdownPort:
		return func(ctx context.Context, conn net.Conn) { d.lockdown(ctx, conn, id) }
	case installerPort:
		return d.installer
	case conduitPort:
		return d.conduit
	case syslogPort:
		return d.syslog
	case agentPort:
		return d.relayToAgent
	case screenPort:
		return func(ctx context.Context, conn net.Conn) { d.screen.Serve(ctx, conn, d.agent.Done()) }
	}
	return nil
}

func (d *Device) receive(ctx context.Context, conn net.Conn) (request lockdownRequest, ok bool) {
	var length uint32
	ok = binary.Read(conn, binary.BigEndian, &length) == nil && readPlist(conn, length, &request) == nil
	return request, ok && d.Receive(ctx, strings.TrimSpace("lockdown "+request.Request+request.Command+" "+request.Key+request.Service)) == nil
}

func send(conn net.Conn, message dict) bool {
	body, err := plist.Marshal(message, plist.XMLFormat)
	if err == nil {
		_, err = conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
	}
	return err == nil
}

func (d *Device) lockdown(ctx context.Context, conn net.Conn, id identity) {
	for inSession := false; ; {
		request, ok := d.receive(ctx, conn)
		if !ok {
			return
		}
		answer := d.lockdownAnswer(request, inSession)
		answer["Request"] = request.Request
		if !send(conn, answer) {
			return
		}
		if answer["EnableSessionSSL"] == true {
			conn, inSession = tls.Server(conn, id.tls), true
		}
	}
}

func (d *Device) lockdownAnswer(request lockdownRequest, inSession bool) dict {
	switch request.Request {
	case "QueryType":
		return dict{"Type": "com.apple.mobile.lockdown"}
	case "StartSession":
		if request.HostID != hostID || d.Faults().Untrusted {
			return dict{"Error": "InvalidHostID"}
		}
		return dict{"SessionID": "1", "EnableSessionSSL": true}
	case "StopSession":
		return dict{}
	case "GetValue":
		values := d.values(request.Domain, inSession)
		if request.Key == "" {
			return dict{"Value": values}
		} else if value, known := values[request.Key]; known {
			return dict{"Key": request.Key, "Value": value}
		}
		return dict{"Error": "MissingValue"}
	case "StartService":
		if !inSession {
			return dict{"Error": "SessionInactive"}
		} else if port := servicePorts[request.Service]; port != 0 {
			return dict{"Service": request.Service, "Port": port}
		}
		return dict{"Error": "InvalidService"}
	}
	d.Unknown("lockdown " + request.Request)
	return dict{"Error": "InvalidRequest"}
}

// values are a domain's. Without a session, a phone tells only what it is.
func (d *Device) values(domain string, inSession bool) dict {
	faults, values := d.Faults(), dict{}
	switch {
	case domain == "":
		values = dict{
			"DeviceName": "Simphone", "DeviceClass": "iPhone", "ProductName": "iPhone OS", "ProductType": "iPhone14,5",
			"ProductVersion": systemVersion, "BuildVersion": "21F79", "UniqueDeviceID": d.Serial, "CPUArchitecture": "arm64e",
		}
		if inSession {
			maps.Copy(values, dict{"PasswordProtected": faults.PINLocked, "TimeZone": "UTC", "ActivationState": "Activated"})
		}
	case inSession && domain == "com.apple.mobile.battery":
		values = dict{
			"BatteryCurrentCapacity": 87, "BatteryIsCharging": !faults.LowBattery, "ExternalChargeCapable": true,
			"ExternalConnected": true, "FullyCharged": false, "GasGaugeCapability": true, "HasBattery": true,
		}
		if faults.LowBattery {
			values["BatteryCurrentCapacity"] = 2
		}
	case inSession && domain == "com.apple.security.mac.amfi":
		values = dict{"DeveloperModeStatus": true}
	}
	return values
}

func (d *Device) syslog(ctx context.Context, conn net.Conn) {
	lines, stop := d.followLog()
	defer stop()
	for {
		select {
		case line := <-lines:
			if _, err := io.WriteString(conn, line); err != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

func (d *Device) relayToAgent(ctx context.Context, conn net.Conn) {
	agent, err := d.agent.Dial(ctx)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(agent, conn) // either side's end is the relay's
		agent.Close()
	}()
	_, _ = io.Copy(conn, agent)
}
