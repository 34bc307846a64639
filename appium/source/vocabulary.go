package source

import "tapfarm/planner/screen"

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// androidRoles goes by how a class name ends, so that subclasses count. The first match wins.
var androidRoles = []struct {
	suffix string
	role   screen.Role
}{
	{"Layout", screen.RoleGroup},
	{"EditText", screen.RoleField},
	{"AutoCompleteTextView", screen.RoleField},
	{"AutoComplete", screen.RoleField},
	{"CheckedTextView", screen.RoleCheckbox},
	{"TextView", screen.RoleText},
	{"RadioButton", screen.RoleRadio},
	{"ToggleButton", screen.RoleSwitch},
	{"CompoundButton", screen.RoleCheckbox},
	{"Button", screen.RoleButton},
	{"Chip", screen.RoleButton},
	{"CheckBox", screen.RoleCheckbox},
	{"Switch", screen.RoleSwitch},
	{"SwitchCompat", screen.RoleSwitch},
	{"SwitchMaterial", screen.RoleSwitch},
	{"ImageView", screen.RoleImage},
	{"Image", screen.RoleImage},
	{"Spinner", screen.RoleSelect},
	{"SeekBar", screen.RoleSlider},
	{"Slider", screen.RoleSlider},
	{"RatingBar", screen.RoleSlider},
	{"ProgressBar", screen.RoleProgress},
	{"ProgressIndicator", screen.RoleProgress},
	{"RecyclerView", screen.RoleList},
	{"ListView", screen.RoleList},
	{"GridView", screen.RoleList},
	{"TableRow", screen.RoleRow},
	{"MenuItem", screen.RoleOption},
	{"Tab", screen.RoleTab},
	{"TabView", screen.RoleTab},
	{"WebView", screen.RoleWebView},
	{"Toast", screen.RoleToast},
	{"Dialog", screen.RoleDialog},
}

// Parts of the package names of soft keyboards.
var keyboardPackages = []string{"inputmethod", "keyboard", "honeyboard", "swiftkey", "baidu.input", ".ime.", "latinime"}

// Parts of the package names that show permission prompts.
var promptPackages = []string{"permissioncontroller", "packageinstaller", "com.lbe.security"}

// The bits of Android's input type that tell what a field expects.
var androidInputs = map[int]string{0x02: "number", 0x03: "tel", 0x04: "date", 0x11: "url", 0x21: "email", 0xd1: "email"}

const iosPrefix = "XCUIElementType"

var iosRoles = map[string]screen.Role{
	"StaticText":        screen.RoleText,
	"Image":             screen.RoleImage,
	"Icon":              screen.RoleButton,
	"Button":            screen.RoleButton,
	"Key":               screen.RoleButton,
	"Link":              screen.RoleLink,
	"TextField":         screen.RoleField,
	"SecureTextField":   screen.RoleField,
	"SearchField":       screen.RoleField,
	"TextView":          screen.RoleField,
	"CheckBox":          screen.RoleCheckbox,
	"Switch":            screen.RoleSwitch,
	"Toggle":            screen.RoleSwitch,
	"RadioButton":       screen.RoleRadio,
	"PickerWheel":       screen.RoleSelect,
	"PopUpButton":       screen.RoleSelect,
	"ComboBox":          screen.RoleSelect,
	"MenuItem":          screen.RoleOption,
	"Slider":            screen.RoleSlider,
	"Tab":               screen.RoleTab,
	"Table":             screen.RoleList,
	"CollectionView":    screen.RoleList,
	"Cell":              screen.RoleRow,
	"Alert":             screen.RoleDialog,
	"Sheet":             screen.RoleDialog,
	"Dialog":            screen.RoleDialog,
	"Popover":           screen.RoleDialog,
	"ActivityIndicator": screen.RoleProgress,
	"ProgressIndicator": screen.RoleProgress,
	"Keyboard":          screen.RoleKeyboard,
	"WebView":           screen.RoleWebView,
}

// How the titles of iOS's own permission alerts are worded.
var iosPrompts = []string{"” Would Like to ", "” would like to ", "Allow “", "” Wants to ", "\" Would Like to ", "Allow \""}

// How AutoFill offers to keep a password. The last is the wording before iOS 17.
var savePasswordTitles = []string{"Save Password?", "Update Password?", "Would you like to save this password"}
