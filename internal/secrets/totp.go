package secrets

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"hash"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// totpKey makes the time-based one-time codes of RFC 6238.
type totpKey struct {
	seed           []byte
	hash           func() hash.Hash
	digits, period int
}

// parseTOTP reads a base32 key, spaced or not, or an otpauth:// address.
func parseTOTP(text string) (totpKey, bool) {
	settings := url.Values{"secret": {text}}
	if address, err := url.Parse(text); err == nil && address.Scheme == "otpauth" {
		settings = address.Query()
	}
	letters := strings.NewReplacer(" ", "", "-", "", "=", "").Replace(strings.ToUpper(settings.Get("secret")))
	seed, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(letters)
	hashes := map[string]func() hash.Hash{"": sha1.New, "SHA1": sha1.New, "SHA256": sha256.New, "SHA512": sha512.New}
	key := totpKey{seed: seed, hash: hashes[strings.ToUpper(settings.Get("algorithm"))]}
	key.digits, _ = strconv.Atoi(cmp.Or(settings.Get("digits"), "6"))
	key.period, _ = strconv.Atoi(cmp.Or(settings.Get("period"), "30"))
	return key, err == nil && len(seed) > 0 && key.hash != nil && key.digits >= 6 && key.digits <= 9 && key.period > 0
}

func (k totpKey) code(now time.Time) string {
	mac := hmac.New(k.hash, k.seed)
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(now.Unix())/uint64(k.period)))
	sum := mac.Sum(nil)
	number := binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xf:]) & math.MaxInt32
	return fmt.Sprintf("%0*d", k.digits, number%uint32(math.Pow10(k.digits)))
}
