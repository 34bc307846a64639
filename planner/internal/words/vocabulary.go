package words

var plainLetters = map[rune]rune{'ı': 'i', 'đ': 'd', 'ł': 'l', 'ø': 'o', 'ς': 'σ'}

var ordinalEndings = Set("st nd rd th")

var stopWords = Set("a an the my your our this that these those its of to for and with using via by in on at is are be please just")

// unstemmed words would turn into other words.
var unstemmed = Set("news settings does this plus status alias canvas series lens always analytics contacts ios sms gps https " +
	"shipping shopping training building briefing production anything something nothing everything")

var negations = Set("no not dont doesnt didnt cant cannot wont isnt arent never without non " +
	"nicht kein keine nie nao não sin sem pas nunca không khong не нет 不 未 非 勿 无")

// pivots make the order of the words around them matter.
var pivots = []string{"to", "from", "into", "over", "before", "after"}

var negatingPrefixes = []string{"un", "dis", "de", "in", "non", "im"}

// drastic concepts change what a control does, whatever stands beside them.
var drastic = Set("delete cancel clear reset stop deny disable logout exit undo all forgot skip block report " +
	"unsubscribe unfollow uninstall disconnect revoke deactivate close hide")

// nounsToo are drastic as a name's first word, and only things after it.
var nounsToo = Set("report block")

// commands are concepts that say what a control does, as opposed to what it is about.
var commands = Set("add delete edit save cancel close search share copy clear reset stop start send submit open view show hide " +
	"import export upload download refresh select manage filter sort print create confirm update install help about learn resend join request follow pay buy")

// fillers may be added to a label in a step: "the Bluetooth settings".
var fillers = StemSet("settings setting page screen section option item entry app application feature function mode panel view area " +
	"now again action control menu form information detail tool preference picker selection list tab text configuration")

var errorWords = Set("error warning invalid danger failure validation")

// widgetWords name a kind of widget in an id.
var widgetWords = Set("btn bt button iv tv et ib img image imageview textview edittext txt lbl label ic icon ll rl fl cl rv cb rb sw fab " +
	"layout container wrapper view widget input field id m action item cell row test testid fill stepper toolbar actionbar appbar topbar")

// iconFonts are the class prefixes of icon sets.
var iconFonts = Set("fa fas far bi mdi icon icons glyphicon ti ion ri bx bxs la pi lni cil cib feather lucide tabler octicon ph uil ni zmdi " +
	"typcn anticon el oi fi fe icofont dashicons pe nc ico iconoir ki gg")

// iconStyles are the parts of an icon's class that say how it is drawn.
var iconStyles = Set("solid regular light thin duotone brands fw lg sm xs md xl 2x 3x alt o outline outlined line fill filled circle square " +
	"spin stack inverse border white rounded sharp icon ios 7 s font pull only")

// classActions are words by which a CSS class says what its control does.
var classActions = Set("close delete destroy remove edit search toggle toggler menu hamburger burger next prev previous back cart add clear " +
	"save cancel submit settings share download upload refresh play pause expand collapse favorite like avatar logo increment decrement plus minus")

// pictures are the concepts by which people describe an icon.
var pictures = Set("tick checkmark moreoption hamburger leftarrow rightarrow i")
