package result

// Picture is what became of one picture check.
type Picture struct {
	Name   string        `json:"name"`
	Status PictureStatus `json:"status"`
	// Baseline is a path in the project. Digest is of what it held when the check began, or "" if it was missing.
	Baseline string `json:"baseline"`
	Digest   string `json:"digest,omitempty"`
	// Changed names the elements that differ.
	Changed []string `json:"changed,omitempty"`
	// Before, After and Difference are files of the run. After can serve as the baseline.
	Before     string `json:"before,omitempty"`
	After      string `json:"after,omitempty"`
	Difference string `json:"difference,omitempty"`
}

// PictureStatus is how a picture stands to its baseline.
type PictureStatus string

// The statuses.
const (
	PictureMatched PictureStatus = "matched"
	PictureChanged PictureStatus = "changed"
	PictureMissing PictureStatus = "missing"
	PictureWritten PictureStatus = "written" // by this run, which was asked to
)

// Waits reports whether there is a new picture for a person to accept.
func (p Picture) Waits() bool {
	return (p.Status == PictureChanged || p.Status == PictureMissing) && p.After != ""
}
