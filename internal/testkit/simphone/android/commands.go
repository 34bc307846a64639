package android

var commands = map[string]command{
	"am":           activityManager,
	"appops":       dispatch(map[string]command{"set": accept, "reset": accept}),
	"cat":          (*Device).cat,
	"date":         (*Device).date,
	"df":           (*Device).df,
	"find":         (*Device).find,
	"getprop":      (*Device).getprop,
	"grep":         (*Device).grep,
	"ime":          dispatch(map[string]command{"list": prints(keyboardApp + "/.LatinIME:"), "enable": accept, "set": accept, "reset": accept}),
	"logcat":       (*Device).logcat,
	"ls":           (*Device).ls,
	"mkdir":        accept,
	"monkey":       (*Device).monkey,
	"pidof":        (*Device).pidof,
	"pkill":        (*Device).pkill,
	"pm":           packageManager,
	"ps":           (*Device).ps,
	"rm":           (*Device).rm,
	"rmdir":        accept,
	"screencap":    (*Device).screencap,
	"screenrecord": (*Device).screenrecord,
	"settings":     (*Device).setting,
	"sha256sum":    (*Device).sha256sum,
	"whoami":       prints("shell"),

	"cmd": dispatch(map[string]command{
		"activity":     activityManager,
		"package":      packageManager,
		"locale":       dispatch(map[string]command{"get-app-locales": (*Device).getLocales, "set-app-locales": (*Device).setLocales}),
		"notification": dispatch(map[string]command{"allow_listener": accept}),
		"uimode":       dispatch(map[string]command{"night": (*Device).night}),
	}),
	"dumpsys": dispatch(map[string]command{
		"activity":       (*Device).dumpActivity,
		"battery":        (*Device).dumpBattery,
		"deviceidle":     accept,
		"input_method":   (*Device).dumpInputMethod,
		"package":        (*Device).dumpPackage,
		"power":          (*Device).dumpPower,
		"thermalservice": (*Device).dumpThermal,
		"trust":          (*Device).dumpTrust,
		"window":         (*Device).dumpWindow,
	}),
	"input": dispatch(map[string]command{"keyevent": (*Device).keyevent, "tap": (*Device).tap, "text": (*Device).text}),
	"wm": dispatch(map[string]command{
		"size": prints("Physical size: 1080x2400"), "density": prints("Physical density: 400"), "dismiss-keyguard": accept,
	}),
}

var activityManager = dispatch(map[string]command{
	"start":            (*Device).startActivity,
	"start-activity":   (*Device).startActivity,
	"force-stop":       (*Device).forceStop,
	"get-current-user": (*Device).currentUser,
	"instrument":       (*Device).instrument,
	"broadcast":        (*Device).broadcast,
})

var packageManager = dispatch(map[string]command{
	"list":                   dispatch(map[string]command{"packages": (*Device).listPackages, "instrumentation": (*Device).listInstrumentation}),
	"path":                   (*Device).packagePath,
	"resolve-activity":       (*Device).resolveActivity,
	"query-activities":       (*Device).queryActivities,
	"clear":                  (*Device).clearData,
	"grant":                  permit(true),
	"revoke":                 permit(false),
	"clear-permission-flags": (*Device).clearPermissionFlags,
	"uninstall":              (*Device).uninstall,
	"install":                (*Device).installOne,
	"install-create":         (*Device).createInstall,
	"install-write":          (*Device).writeInstall,
	"install-commit":         (*Device).commitInstall,
	"install-abandon":        prints("Success"),
})

var properties = map[string]string{
	"ro.build.characteristics": "default",
	"ro.product.model":         "Simphone",
	"ro.product.name":          "simphone",
	"ro.product.cpu.abi":       "arm64-v8a",
	"ro.product.locale":        "en-US",
	"ro.sf.lcd_density":        "400",
	"persist.sys.timezone":     "UTC",
	"sys.boot_completed":       "1",
	"init.svc.bootanim":        "stopped",
}
