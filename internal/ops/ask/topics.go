package ask

import (
	"regexp"
	"strings"
)

type topic struct {
	asked *regexp.Regexp
	facts func(*knowledge) []Fact
}

func about(words string, facts func(*knowledge) []Fact) topic {
	return topic{regexp.MustCompile(`(?i)\b(` + words + `)\b`), facts}
}

// topics are tried in order. The first that is asked about and has facts answers.
var topics = []topic{
	about(`flak\w+|unstable|unreliable|intermittent\w*|sometimes`, (*knowledge).flaky),
	about(`slow\w*|how long|longest|fast\w*|duration`, (*knowledge).slow),
	about(`heal(s|ed|ing)?|drift\w*|renamed`, (*knowledge).heals),
	about(`tokens|llm|model (calls|use|usage|costs?)|(use|need|ask)\w* (a|the) model`, (*knowledge).modelUse),
	about(`(get|go|navigate|way|route|path|leads?) (from .+ )?to|reach|where is|where'?s`, (*knowledge).routes),
	about(`why|fail\w*|broke\w*|break\w*|wrong|errors?|crash\w*|red|happened`, (*knowledge).failures),
	about(`screens|pages|flows`, (*knowledge).screens),
	about(`cover\w*|mention\w*|uses?`, (*knowledge).mentions),
	about(`pass\w*|green|status|work\w*|last|latest|how many|rate|summary|overview|results?|doing`, (*knowledge).standing),
}

// filler is the words of a question that name nothing in an app.
var filler = strings.Fields(`a about all an and any app are at be been begin can could currently did do does ever for from
	had has have how i in is it its keep know lately many me most much my night now of often on or our please recent recently
	run runs s screen page show since so start started step steps still stop stopped t take takes tell test tests that the there they this time times to today
	us was we went were what when where which who with yesterday you`)
