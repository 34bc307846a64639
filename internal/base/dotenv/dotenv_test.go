package dotenv_test

import (
	"strings"
	"testing"

	"tapfarm/internal/base/dotenv"
)

func TestValuesAreTakenAsWritten(t *testing.T) {
	for written, want := range map[string]string{
		`V=pa$HOME${B}`: "pa$HOME${B}", `export V = "a $B" # note`: "a $B", `V='a\n"b"'`: `a\n"b"`, "V=\"a\r\nb\"": "a\nb",
		`V=a#b # note`: "a#b", `V=#1`: "#1", `V= # note`: "", `V=`: "", `V=“a b”`: "a b", `V=a=b==`: "a=b==", `V=it's`: "it's",
		`V="say \"hi\""`: `say "hi"`, `V='C:\dir\'`: `C:\dir\`, `V="pa\ss"`: `pa\ss`, `V="a\nb"`: "a\nb", `V=voilà`: "voilà", `V="'a'"`: "'a'",
		`V=a #b # note`: "a #b", `V="\$a\\n"#note`: `$a\n`, `V=C:\new\\x`: `C:\new\\x`, "V=a\uFDD0": "a\uFDD0", `V=""`: "",
	} {
		values, err := dotenv.Parse(".env", "# first\r\n\r\n"+written+"\r\nLAST=1")
		if err != nil || values["V"] != want || values["LAST"] != "1" {
			t.Errorf("%s: got %q, %v; want %q", written, values, err, want)
		}
	}
}

func TestErrorsNameTheLineAndQuoteNothing(t *testing.T) {
	for _, line := range []string{"hunter2", `V="hunter2`, `V="a"hunter2`, "V=hunter2\xe9"} {
		_, err := dotenv.Parse(".env", "A='1\n2'\n"+line+"\n")
		if err == nil || !strings.HasPrefix(err.Error(), ".env:3: ") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("export A=\"1\\\"\n2\" # note\nB='x'\nC=#\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := dotenv.Parse(".env", text); err != nil && !strings.HasPrefix(err.Error(), ".env:") {
			t.Errorf("%v names no place", err)
		}
	})
}
