package api

// Exploration is the goal and bounds of a KindExplore job. They mean what the flags of `tapfarm explore` do.
type Exploration struct {
	Goal             string            `json:"goal,omitempty" maxLength:"2000"`
	Personas         []string          `json:"personas,omitempty" maxItems:"50" doc:"All by default"`
	Steps            int               `json:"steps,omitempty" minimum:"0" maximum:"1000"`
	Seed             uint64            `json:"seed,omitempty"`
	MaxSeconds       int               `json:"maxSeconds,omitempty" minimum:"0" maximum:"604800"`
	Fill             map[string]string `json:"fill,omitempty" maxProperties:"200" doc:"What to type into the fields with these labels"`
	AllowDestructive bool              `json:"allowDestructive,omitempty"`
	AllowOrigins     []string          `json:"allowOrigins,omitempty" maxItems:"100"`
	NoModel          bool              `json:"noModel,omitempty"`
	MaxTokens        int               `json:"maxTokens,omitempty" minimum:"0"`
	OpenAPI          string            `json:"openapi,omitempty" maxLength:"512" doc:"A document's path among the files: explore its operations"`
	Headers          map[string]string `json:"headers,omitempty" maxProperties:"100"`
	FailOn           string            `json:"failOn,omitempty" enum:"critical,warning,info" doc:"The least severity that fails the job; critical by default"`
}
