package testrun

import (
	"tapfarm/internal/project"
)

// preflight refuses a job that would touch production or use a value that nothing sets.
func (r *Run) preflight(j *job) error {
	for _, test := range j.Tests {
		target := j.target
		// A URL that a hook completes is checked again once it has.
		if url, err := project.Expand(target.URL, r.Project.Variables(test, r.request.Variables)); err == nil {
			target.URL = url
		}
		if err := r.guard.Target(target); err != nil {
			return err
		}
	}
	return r.Project.Check(j.Unit, r.request.Variables, r.Secrets, nil)
}
