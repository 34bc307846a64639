package secrets

import (
	"encoding/base32"
	"strings"
	"testing"
	"time"
)

func TestFill(t *testing.T) {
	store := NewStore(map[string]string{"PW": "{{secret:PIN}}$1", "PIN": "1234", "EMPTY": ""})
	if got, err := store.Fill("a {{secret:PW}} {{ secret: PIN }}"); got != "a {{secret:PIN}}$1 1234" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	limited := store.Only([]string{"PW"})
	for text, want := range map[string]string{"[secret:PW]": "is a mask", "{{secret:EMPTY}}": "not set", "{{secret:PIN}}": "not set", "{{totp:PW}}": "not a TOTP key"} {
		if _, err := limited.Fill(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	if got := limited.Masker().Mask("1234"); got != "[secret:PIN]" {
		t.Errorf("a withheld secret became %q", got)
	}
}

// The codes are the test vectors of RFC 6238, appendix B.
func TestTOTP(t *testing.T) {
	seed := func(size int) string {
		return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:size]))
	}
	for key, want := range map[string]string{
		"gezd gnbv gy3t qojq gezd gnbv gy3t qojq":                       "081804",
		"otpauth://totp/a?digits=8&secret=" + seed(20):                  "07081804",
		"otpauth://totp/a?digits=8&algorithm=SHA256&secret=" + seed(32): "68084774",
		"otpauth://totp/a?digits=8&algorithm=SHA512&secret=" + seed(64): "25091201",
	} {
		if got, err := NewStore(map[string]string{"K": key}).fillAt("{{totp:K}}", time.Unix(1111111109, 0)); got != want {
			t.Errorf("%s: got %q, %v; want %s", key, got, err, want)
		}
	}
}
