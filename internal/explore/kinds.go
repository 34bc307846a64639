package explore

// Kind is a class of finding.
type Kind string

const (
	covered       Kind = "covered"
	crash         Kind = "crash"
	serverError   Kind = "server-error"
	markup        Kind = "markup"
	doubleSubmit  Kind = "double-submit"
	deadControl   Kind = "dead-control"
	consoleError  Kind = "console-error"
	brokenLink    Kind = "broken-link"
	stackTrace    Kind = "stack-trace"
	deadEnd       Kind = "dead-end"
	silentOffline Kind = "silent-offline"
	rawValue      Kind = "raw-value"
	garbled       Kind = "garbled-text"
	unlabelled    Kind = "unlabelled"
	tiny          Kind = "tiny"
	clipped       Kind = "clipped-text"
	jargon        Kind = "jargon"
	schemaBreach  Kind = "schema"
	undocumented  Kind = "undocumented-status"
	opinion       Kind = "opinion"
)

type kindTraits struct {
	severity   Severity
	title, fix string
	// recorded evidence stands even if a replay does not show it again. The rest is inferred, and is then dropped.
	recorded bool
	// standing faults are there on arrival, whatever led to the screen.
	standing bool
}

var kinds = map[Kind]kindTraits{
	covered:       {Critical, "covered control", "Remove or move the cover, or let touches through it (pointer-events: none).", false, true},
	crash:         {Critical, "crash or freeze", "Follow the stack, or profile the last action for work that never ends.", true, false},
	serverError:   {Critical, "server error", "Find this request in the server's log. Bad input should get a 4xx and a message.", true, false},
	markup:        {Critical, "injected markup", "Escape the value where it is shown: set text, never HTML.", true, false},
	doubleSubmit:  {Critical, "double submit", "Disable the control until the reply comes, and have the server refuse repeats.", false, false},
	deadControl:   {Warning, "control that does nothing", "Connect the control, or disable or remove it.", false, false},
	consoleError:  {Warning, "console error", "Follow the stack, and handle the case that throws.", true, false},
	brokenLink:    {Warning, "broken link", "Correct the address, or restore what it led to.", true, false},
	stackTrace:    {Warning, "leaked stack trace", "Log the error on the server, and show a plain message.", true, false},
	deadEnd:       {Warning, "dead end", "Give the screen a way on or back.", false, true},
	silentOffline: {Warning, "silent failure offline", "Catch the failed request, say so, and offer to try again.", false, false},
	rawValue:      {Warning, "raw value", "Handle the missing or non-text value before it is shown.", true, false},
	garbled:       {Warning, "garbled text", "Use UTF-8 from the form to the database and back.", true, false},
	unlabelled:    {Warning, "unlabelled control", "Give it a visible label, an aria-label or a content description.", false, true},
	tiny:          {Info, "tiny control", "Make the area that takes the touch at least 24 by 24.", false, true},
	clipped:       {Info, "clipped text", "Let the box grow or the text wrap.", false, true},
	jargon:        {Info, "jargon", "Say it in everyday words.", false, true},
	schemaBreach:  {Warning, "reply that breaks the schema", "Correct the reply, or the document.", true, false},
	undocumented:  {Info, "undocumented status", "Add this status to the operation's responses.", true, false},
	opinion:       {Info, "model's opinion", "", true, true},
}
