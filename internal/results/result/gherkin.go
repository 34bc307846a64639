package result

// Scenario is where a test stands in a Gherkin file.
type Scenario struct {
	Feature        string `json:"feature"`
	FeatureKeyword string `json:"featureKeyword"`
	Description    string `json:"description,omitempty"`
	FeatureLine    int    `json:"featureLine"`
	Rule           string `json:"rule,omitempty"`
	Keyword        string `json:"keyword"`
	// Line is the row's, for an outline.
	Line int `json:"line"`
}

// Origin is a step as a feature has it, or as a test says a sentence of shared steps. Several Steps may come from one.
type Origin struct {
	Keyword    string `json:"keyword,omitempty"`
	Text       string `json:"text"`
	File       string `json:"file"`
	Line       int    `json:"line"`
	Background bool   `json:"background,omitempty"`
	// Only the first of its Steps has the Rows and the DocString.
	Rows      [][]string `json:"rows,omitempty"`
	DocString *string    `json:"docString,omitempty"`
}
