package api

// What a server accepts. Past a limit it answers 413 or 422.
const (
	MaxJobBytes      = 32 << 20 // the body of a JobRequest
	MaxJobFiles      = 10_000
	MaxJobTasks      = 10_000 // tests and suites, times the matrix
	MaxAppBytes      = 4 << 30
	MaxEvidenceBytes = 512 << 20 // one file
	MaxReportBytes   = 8 << 20
	MaxAgentDevices  = 500
)
