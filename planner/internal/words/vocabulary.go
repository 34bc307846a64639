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

// opposites are groups whose members exclude each other.
var opposites = []string{
	"on, off", "in, out", "up, down, left, right", "yes, no", "true, false", "enable, disable", "show, hide", "open, close",
	"start, stop, pause", "play, pause, stop", "add, delete, edit, view", "increase, decrease", "next, previous", "back, forward", "next, back",
	"login, logout, sign up", "allow, deny", "accept, deny", "ok, cancel", "save, cancel, delete, load", "confirm, cancel", "submit, cancel",
	"undo, redo", "import, export", "upload, download", "send, receive", "buy, sell", "deposit, withdraw", "credit, debit", "push, pull",
	"expand, collapse", "more, less", "min, max", "first, last, middle", "last, next, previous, current", "first name, last name, middle name, username", "new, old, current",
	"top, bottom", "light, dark", "public, private", "online, offline", "ascending, descending", "high, medium, low", "large, medium, small",
	"before, after", "from, to", "start, end", "join, leave", "copy, cut, paste", "front, rear", "male, female", "am, pm", "always, once, never",
	"daily, weekly, monthly, yearly", "day, week, month, year", "today, tomorrow, yesterday", "billing, shipping", "now, later", "input, output",
	"incoming, outgoing", "arrival, departure", "income, expense", "active, completed", "draft, publish", "newest, oldest", "zoom in, zoom out",
}

// commands are concepts that say what a control does, as opposed to what it is about.
var commands = Set("add delete edit save cancel close search share copy clear reset stop start send submit open view show hide " +
	"import export upload download refresh select manage filter sort print create confirm update install help about learn resend join request follow pay buy")

// fillers may be added to a label in a step: "the Bluetooth settings".
var fillers = StemSet("settings setting page screen section option item entry app application feature function mode panel view area " +
	"now again action control menu form information detail tool preference picker selection list tab text configuration")

var errorWords = Set("error warning invalid danger failure validation")

// widgetWords name a kind of widget in an id.
var widgetWords = Set("btn bt button iv tv et ib img image imageview textview edittext txt lbl label ic icon ll rl fl cl rv cb rb sw fab " +
	"layout container wrapper view widget input field id m action item cell row test testid fill toolbar actionbar appbar topbar")

// iconFonts are the class prefixes of icon sets.
var iconFonts = Set("fa fas far bi mdi icon icons glyphicon ti ion ri bx bxs la pi lni cil cib feather lucide tabler octicon ph uil ni zmdi " +
	"typcn anticon el oi fi fe icofont dashicons pe nc ico iconoir ki gg")

// iconStyles are the parts of an icon's class that say how it is drawn.
var iconStyles = Set("solid regular light thin duotone brands fw lg sm xs md xl 2x 3x alt o outline outlined line fill filled circle square " +
	"spin stack inverse border white rounded sharp icon ios 7 s font pull only")

// classActions are words by which a CSS class says what its control does.
var classActions = Set("close delete destroy remove edit search toggle toggler menu hamburger burger next prev previous back cart add clear " +
	"save cancel submit settings share download upload refresh play pause expand collapse favorite like avatar logo increment decrement plus minus")

// senses are the other things that a step may mean by a word, the likeliest first.
var senses = map[string][]string{
	"plus": {"add", "increase", "zoom in"}, "+": {"add", "increase"}, "plus sign": {"+", "add", "increase"},
	"minus": {"decrease", "zoom out"}, "-": {"decrease"}, "minus sign": {"-", "decrease"},
	"add": {"+"}, "create": {"+"}, "increase": {"+"}, "decrease": {"-"}, "increment": {"+"}, "decrement": {"-"},
	"x": {"close", "cross", "clear", "cancel", "delete"}, "×": {"close", "delete"}, "cross": {"close", "clear", "cancel"}, "close": {"x", "cross", "times"},
	"menu": {"hamburger", "more options"}, "hamburger": {"menu"}, "hamburger menu": {"menu"}, "side menu": {"menu"}, "drawer": {"menu"},
	"navigation menu": {"menu"}, "navigation drawer": {"menu"}, "main menu": {"menu"}, "burger menu": {"menu"}, "sidebar": {"menu"},
	"overflow": {"more", "options", "menu"}, "overflow menu": {"more", "options", "menu"}, "kebab menu": {"more", "options", "menu"},
	"three dots": {"more", "options", "menu"}, "three dot menu": {"more", "options", "menu"}, "three dots menu": {"more", "options", "menu"},
	"more": {"more options"}, "options": {"more options"}, "options menu": {"more options"}, "more options": {"more"},
	"backspace": {"delete"}, "tick": {"done", "confirm", "ok", "save", "check"}, "checkmark": {"done", "confirm", "ok", "save", "check"},
	"check mark": {"done", "confirm", "ok", "save", "check"}, "heart": {"favorite", "like"}, "star": {"favorite"},
	"eye":           {"show password", "toggle password visibility", "visibility", "hide password", "view", "show"},
	"show password": {"toggle password visibility", "eye", "visibility"}, "reveal password": {"toggle password visibility", "eye", "visibility"},
	"password visibility": {"show password", "eye"}, "view": {"eye"},
	"avatar": {"profile", "account"}, "profile": {"account", "avatar", "user"}, "account": {"profile", "avatar", "user"}, "person": {"profile", "account", "user"},
	"user": {"profile", "account", "username"}, "profile picture": {"avatar", "profile", "account"},
	"left arrow": {"back", "previous"}, "right arrow": {"next", "forward"}, "back": {"previous", "left arrow"}, "previous": {"back"},
	"paper plane": {"send"}, "send": {"paper plane"}, "question mark": {"help", "?"}, "help": {"?", "question"}, "i": {"info"}, "info": {"about"}, "about": {"info"},
	"next": {"forward", "right arrow"}, "ok": {"confirm", "yes"}, "confirm": {"ok", "yes"}, "agree": {"accept"}, "accept": {"allow"}, "allow": {"accept"},
	"discard changes": {"cancel"}, "dismiss": {"cancel", "x", "cross"}, "exit": {"close"}, "block": {"deny"}, "skip": {"not now"}, "not now": {"skip"}, "finish": {"complete"}, "complete": {"done"}, "start": {"get started"},
	"country code": {"+"}, "dial code": {"+"}, "dialing code": {"+"}, "shutter": {"take photo"}, "camera": {"take photo"}, "call": {"phone"}, "phone": {"call"},
	"forgot password": {"forgot login", "recover password", "trouble signing in", "reset password"}, "reset password": {"forgot password"},
	"recover password": {"forgot password"}, "inbox": {"message"}, "direct messages": {"message", "inbox"}, "dm": {"message"}, "chat": {"message"}, "messages": {"chat", "inbox"},
	"login": {"username"}, "cart": {"bag"}, "bag": {"cart"}, "trolley": {"cart"}, "buy": {"checkout"}, "pay": {"checkout"}, "pin": {"passcode"},
	"take photo": {"camera"}, "take picture": {"camera"}, "favorite": {"star", "heart"}, "favourite": {"star", "heart"},
	"microphone": {"audio", "record"}, "mic": {"audio", "record"}, "notifications": {"alerts"}, "alerts": {"notifications"},
}
