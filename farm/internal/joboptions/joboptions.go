// Package joboptions carries the options of a run into a job, and out of it again.
package joboptions

import (
	"cmp"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/run"
)

// Write puts options into a job.
func Write(job *api.JobRequest, options run.Options) {
	for _, field := range fields(job, &options) {
		field.toJob()
	}
	job.Retries, job.StepTimeoutMs = &options.Retries, options.StepTimeout.Milliseconds()
}

// Read is the options of a job.
func Read(job *api.JobRequest) (options run.Options) {
	for _, field := range fields(job, &options) {
		field.fromJob()
	}
	options.Retries, options.StepTimeout = *cmp.Or(job.Retries, new(0)), time.Duration(job.StepTimeoutMs)*time.Millisecond
	return options
}

// fields pairs the options that have the same type in both.
func fields(job *api.JobRequest, o *run.Options) []field {
	return []field{
		pair(&job.Target, &o.Target),
		pair(&job.URL, &o.URL),
		pair(&job.App, &o.App),
		pair(&job.Variables, &o.Variables),
		pair(&job.Seed, &o.Seed),
		pair(&job.Platform, (*string)(&o.Platform)),
		pair(&job.Fallback, &o.AllowFallback),
		pair(&job.Browser, &o.Browser),
		pair(&job.Phone, &o.Phone),
		pair(&job.Strict, &o.Strict),
		pair(&job.Locked, &o.Locked),
		pair(&job.UpdateLock, &o.UpdateLock),
		pair(&job.UpdateBaselines, &o.UpdateBaselines),
		pair(&job.NoMemory, &o.NoMemory),
		pair(&job.EveryStep, &o.EveryStep),
		pair(&job.Record, &o.Record),
	}
}

type field struct{ toJob, fromJob func() }

func pair[T any](inJob, inOptions *T) field {
	return field{toJob: func() { *inJob = *inOptions }, fromJob: func() { *inOptions = *inJob }}
}
