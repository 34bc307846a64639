package secrets

import (
	"testing"
	"time"
)

func TestTOTPKeysAsSitesShowThem(t *testing.T) {
	for text, want := range map[string]string{
		"gezd gnbv gy3t qojq gezd gnbv gy3t qojq": "081804", "GEZDGNBV-GY3TQOJQ-GEZDGNBV-GY3TQOJQ==": "081804",
		"otpauth://totp/a?algorithm=sha1&secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ": "081804",
		"not base32!": "", "--": "", "otpauth://totp/a": "", "otpauth://totp/a?secret=GEZDGNBV&period=0": "", "otpauth://totp/a?secret=GEZDGNBV&digits=20": "",
		"otpauth://totp/a?secret=GEZDGNBV&algorithm=MD5": "", "otpauth://totp/a?secret=GEZDGNBV&algorithm=SHA3": "",
	} {
		if key, ok := parseTOTP(text); ok != (want != "") || ok && key.code(time.Unix(1111111109, 0)) != want {
			t.Errorf("%s: %+v, %v", text, key, ok)
		}
	}
}
