package findings

// Kind is a class of finding.
type Kind string

// The kinds.
const (
	Covered       Kind = "covered"
	Crash         Kind = "crash"
	ServerError   Kind = "server-error"
	Markup        Kind = "markup"
	DoubleSubmit  Kind = "double-submit"
	DeadControl   Kind = "dead-control"
	ConsoleError  Kind = "console-error"
	BrokenLink    Kind = "broken-link"
	StackTrace    Kind = "stack-trace"
	DeadEnd       Kind = "dead-end"
	SilentOffline Kind = "silent-offline"
	RawValue      Kind = "raw-value"
	Garbled       Kind = "garbled-text"
	Unlabelled    Kind = "unlabelled"
	Tiny          Kind = "tiny"
	Clipped       Kind = "clipped-text"
	Jargon        Kind = "jargon"
	SchemaBreach  Kind = "schema"
	Undocumented  Kind = "undocumented-status"
	Opinion       Kind = "opinion"
)

// Traits are the same for every finding of a kind.
type Traits struct {
	Severity   Severity
	Title, Fix string
	// Recorded means that a log or reply proves it, so it is reported even if a replay does not show it again.
	// The other kinds are inferred, and are then dropped.
	Recorded bool
	// Static means that the fault is there as soon as the screen opens, whatever led to it.
	Static bool
}

var kinds = map[Kind]Traits{
	Covered:       {Critical, "covered control", "Remove or move the cover, or let touches through it (pointer-events: none).", false, true},
	Crash:         {Critical, "crash or freeze", "Follow the stack, or profile the last action for work that never ends.", true, false},
	ServerError:   {Critical, "server error", "Find this request in the server's log. Bad input should get a 4xx and a message.", true, false},
	Markup:        {Critical, "injected markup", "Escape the value where it is shown: set text, never HTML.", true, false},
	DoubleSubmit:  {Critical, "double submit", "Disable the control until the reply comes, and have the server refuse repeats.", false, false},
	DeadControl:   {Warning, "control that does nothing", "Connect the control, or disable or remove it.", false, false},
	ConsoleError:  {Warning, "console error", "Follow the stack, and handle the case that throws.", true, false},
	BrokenLink:    {Warning, "broken link", "Correct the address, or restore what it led to.", true, false},
	StackTrace:    {Warning, "leaked stack trace", "Log the error on the server, and show a plain message.", true, false},
	DeadEnd:       {Warning, "dead end", "Give the screen a way on or back.", false, true},
	SilentOffline: {Warning, "silent failure offline", "Catch the failed request, say so, and offer to try again.", false, false},
	RawValue:      {Warning, "raw value", "Handle the missing or non-text value before it is shown.", true, false},
	Garbled:       {Warning, "garbled text", "Use UTF-8 from the form to the database and back.", true, false},
	Unlabelled:    {Warning, "unlabelled control", "Give it a visible label, an aria-label or a content description.", false, true},
	Tiny:          {Info, "tiny control", "Make the area that takes the touch at least 24 by 24.", false, true},
	Clipped:       {Info, "clipped text", "Let the box grow or the text wrap.", false, true},
	Jargon:        {Info, "jargon", "Say it in everyday words.", false, true},
	SchemaBreach:  {Warning, "reply that breaks the schema", "Correct the reply, or the document.", true, false},
	Undocumented:  {Info, "undocumented status", "Add this status to the operation's responses.", true, false},
	Opinion:       {Info, "model's opinion", "", true, true},
}

// Traits is what all findings of the kind have in common.
func (k Kind) Traits() Traits { return kinds[k] }
