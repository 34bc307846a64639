package mcp

import "sync"

// tools is every tool, in the order of a first use. Names and arguments are promises.
var tools = sync.OnceValue(func() []tool {
	return []tool{
		define("get_project", reads, (*call).getProject,
			"Start here: the project's targets (the sites and apps that tests open), the names of its secrets and variables, "+
				"where new tests go, and a guide to the step language."),
		define("list_tests", reads, (*call).listTests,
			"List the project's tests with their paths and tags, and any files that do not load."),
		define("read_test", reads, (*call).readTest,
			"Read a test's YAML. Once read, write_test may replace it."),
		define("write_test", changes, (*call).writeTest,
			"Validate a test and save it; an invalid one is not written, and the answer says why. Give either content, or name and steps. "+
				"content is YAML such as:\n"+exampleTest+"Steps wait and scroll by themselves. get_project has the whole step guide."),
		define("validate_test", reads, (*call).validateTest,
			"Check tests with no device and without saving: unsaved content, a saved path, or with neither the whole project. "+
				"needModel lists steps outside the step language, which fail unless a model is configured: reword them."),

		define("start_run", changes, (*call).startRun,
			"Run saved tests in the background, and return the runId. With no paths it runs them all. Pass waitSeconds to get the verdict in the same call. "+
				"Production is refused. If the session of observe and act holds a phone, it is closed first."),
		define("get_run", reads, (*call).getRun,
			"Get a run's state (running, done or cancelled), the steps under way, and each finished test, worst first. "+
				"Verdicts: passed, healed (passed, with a change for a person to review), flaky, failed, error (the device's fault), skipped."),
		define("cancel_run", adds, (*call).cancelRun,
			"Stop a run that start_run began. Teardown still runs, and the partial result is kept."),
		define("list_runs", reads, (*call).listRuns,
			"List the runs under way and the latest finished ones, newest first."),
		define("get_run_digest", reads, (*call).getRunDigest,
			"Explain a finished run's failures: for each the file and line, step, category, error, closest elements, suggested steps, logged errors and advice."),
		define("fix_step", changes, (*call).fixStep,
			"Replace one step of a saved test, such as a refused one with one of its suggestions, and leave the rest of the file as it is. Then run the test again."),
		define("get_evidence", reads, (*call).getEvidence,
			"Get what a finished run kept of one step, by default the one that failed: its screenshot, the screen's elements, and the end of the app's log."),

		define("list_devices", reads, (*call).listDevices,
			"List the attached phones, emulators and simulators. A browser needs none, and is not listed."),
		define("observe", adds, (*call).observe,
			"Read the app's current screen as a list of elements. It opens the session if none is open, and the session stays open for act. "+
				"Naming another target, url, app or device replaces the session; naming none keeps it."),
		define("act", changes, (*call).act,
			`Perform one step in the session, as a test would, such as: Tap "Sign in", Type "ada" into "Email", or Verify "Welcome" is visible. `+
				"Name elements by their words, never by their numbers. Returns the verdict and the screen afterwards. Steps that pass are recorded for save_session."),
		define("save_session", changes, (*call).saveSession,
			"Save the steps that passed in the session as a test. End with a Verify step first, so that the test checks something."),
		define("close_session", adds, (*call).closeSession,
			"Let the session's browser or phone go. It also closes after ten idle minutes. Its steps can still be saved."),

		define("get_memory", reads, (*call).getMemory,
			"Get what passing runs learned of the app: its screens, which control leads where, and the list of records. With an id, that record's text."),
		define("list_heals", reads, (*call).listHeals,
			"List the heals that wait for review: steps that passed although their element had changed. A person settles them with `tapfarm heal`."),
		define("ask", reads, (*call).ask,
			"Look a question up in run history and memory, and get facts that cite their runs. "+
				"For example: why does checkout fail, which tests are flaky, when did login last pass, how do I get to the cart."),
	}
})

const exampleTest = `name: Sign in
steps:
  - Type "ada@example.com" into "Email"
  - Type {{secret:PASSWORD}} into "Password"
  - Tap "Sign in"
  - Verify "Welcome" is visible
`
