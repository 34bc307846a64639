package ios

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"time"

	"howett.net/plist"
)

const (
	hostID     = "5A1B0000-0000-4000-8000-000000000001"
	systemBUID = "5A1B0000-0000-4000-8000-000000000002"
)

// identity is a pairing, made afresh for each Mux. One self-signed certificate serves both sides.
type identity struct {
	pairRecord []byte
	tls        *tls.Config
}

func newIdentity() (identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return identity{}, err
	}
	template := &x509.Certificate{NotBefore: time.Now(), NotAfter: time.Now().AddDate(1, 0, 0)}
	template.Subject.CommonName = "simphone"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return identity{}, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return identity{}, err
	}
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	record, err := plist.Marshal(dict{
		"HostID": hostID, "SystemBUID": systemBUID, "HostCertificate": public, "DeviceCertificate": public, "RootCertificate": public,
		"HostPrivateKey": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
	}, plist.XMLFormat)
	return identity{record, &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}}, err
}
