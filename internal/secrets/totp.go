package secrets

import (
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// totpKey makes the time-based one-time codes of RFC 6238.
type totpKey struct {
	seed    string
	options totp.ValidateOpts
}

// keySeparators are what sites put in a key to make it readable.
var keySeparators = strings.NewReplacer(" ", "", "\n", "", "\r", "", "-", "", "=", "")

// parseTOTP reads a base32 key, spaced or not, or an otpauth:// address.
func parseTOTP(text string) (totpKey, bool) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "otpauth" {
		address = &url.URL{RawQuery: "secret=" + url.QueryEscape(text)}
	}
	given, err := otp.NewKeyFromURL(address.String())
	if err != nil {
		return totpKey{}, false
	}
	options := totp.ValidateOpts{Period: uint(given.Period()), Digits: given.Digits(), Algorithm: given.Algorithm()}
	key := totpKey{keySeparators.Replace(given.Secret()), options}
	// The library takes an algorithm that it does not know for SHA1, and MD5's sums are too short for the RFC.
	named := address.Query().Get("algorithm")
	known := named == "" || strings.EqualFold(named, options.Algorithm.String()) && options.Algorithm != otp.AlgorithmMD5
	return key, known && key.seed != "" && options.Period > 0 && options.Digits >= 6 && options.Digits <= 9 && key.code(time.Now()) != ""
}

// code is "" for a seed that is not base32.
func (k totpKey) code(now time.Time) string {
	code, _ := totp.GenerateCodeCustom(k.seed, now, k.options)
	return code
}
