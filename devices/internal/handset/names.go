package handset

import (
	"regexp"
	"strings"

	"golang.org/x/text/language"

	"tapfarm/internal/base/fault"
)

var appID = regexp.MustCompile(`^\w[\w.-]{0,254}$`)

// CheckAppID refuses what is neither a package name nor a bundle id, so that no program takes it for a flag or a path.
func CheckAppID(id string) error {
	if !appID.MatchString(id) {
		return fault.Refused("%q is not an app id", id).Remedy("An app id looks like com.example.shop.")
	}
	return nil
}

// LanguageTag is tag in BCP 47's own spelling: "de_de" gives "de-DE".
func LanguageTag(tag string) (string, error) {
	parsed, err := language.Raw.Parse(strings.TrimSpace(tag))
	if err != nil {
		return "", fault.Refused("%q is not a language tag", tag).Remedy("Write it like de or pt-BR.")
	}
	return parsed.String(), nil
}

// PermissionName is name as the platforms' tables spell it: "Media library" gives "media-library".
func PermissionName(name string) string {
	return strings.Replace(strings.Join(strings.Fields(strings.ToLower(name)), "-"), "medialibrary", "media-library", 1)
}
