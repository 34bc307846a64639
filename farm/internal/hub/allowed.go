package hub

import (
	"regexp"
	"strings"
)

// These tables follow the constraints, routes and execute methods of the pinned UiAutomator2 and XCUITest drivers.
// Whatever they leave out is refused, so a newer driver opens nothing by itself.

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// passedCapabilities concern only the phone and its apps.
var passedCapabilities = set(`
	browserName acceptInsecureCerts pageLoadStrategy timeouts unhandledPromptBehavior strictFileInteractability
	autoLaunch orientation autoWebview noReset fullReset language locale eventTimings forceAppLaunch shouldTerminateApp enablePerformanceLogging

	appPackage appActivity appWaitPackage appWaitActivity appWaitDuration appWaitForLaunch intentAction intentCategory intentFlags
	optionalIntentArguments dontStopAppOnReset autoGrantPermissions unicodeKeyboard hideKeyboard localeScript timeZone gpsEnabled
	disableWindowAnimation disableSuppressAccessibilityService ignoreUnimportantViews skipLogcatCapture logcatFormat logcatFilterSpecs
	clearDeviceLogsOnStart skipUnlock unlockType unlockKey unlockStrategy unlockSuccessTimeout uiautomator2ServerReadTimeout
	autoWebviewTimeout autoWebviewName ensureWebviewsHavePages enableWebviewDetailsCollection nativeWebScreenshot
	recreateChromeDriverSessions extractChromeAndroidPackageFromContextName

	bundleId processArguments initialDeeplinkUrl autoAcceptAlerts autoDismissAlerts permissions calendarFormat appTimeZone reduceMotion
	maxTypingFrequency screenshotQuality waitForIdleTimeout commandTimeouts useJSONSource useNativeCachingStrategy skipLogCapture
	disableAutomaticScreenshots appLaunchStateTimeoutSec nativeWebTap nativeWebTapStrict absoluteWebLocations fullContextList
	safariInitialUrl safariAllowPopups safariIgnoreFraudWarning safariOpenLinksInBackground safariIgnoreWebHostnames includeSafariInWebviews
	additionalWebviewBundleIds ignoredWebviewBundleIds webviewConnectRetries webviewConnectTimeout webviewAtomWaitTimeout
	sendKeyStrategy skipTriggerInputEventAfterSendkeys ignoreAboutBlankUrl`)

// ignoredCapabilities say how to set a device or its driver up, which the agent does its own way. Without webSocketUrl, clients use no BiDi.
var ignoredCapabilities = set(`
	webSocketUrl browserVersion setWindowRect isHeadless printPageSourceOnFindFailure clearSystemFiles enforceAppInstall resetKeyboard

	noSign allowTestPackages androidInstallTimeout adbExecTimeout deviceReadyTimeout androidDeviceReadyTimeout avdLaunchTimeout avdReadyTimeout
	uiautomator2ServerLaunchTimeout uiautomator2ServerInstallTimeout skipServerInstallation skipDeviceInitialization skipSettingsAppReinstall
	suppressKillServer ignoreHiddenApiPolicyError remoteAppsCacheLimit allowDelayAdb showChromedriverLog

	xcodeOrgId xcodeSigningId updatedWDABundleId useNewWDA usePrebuiltWDA usePreinstalledWDA prebuildWDA wdaLaunchTimeout wdaConnectionTimeout
	wdaStartupRetries wdaStartupRetryInterval wdaEventloopIdleDelay showXcodeLog showIOSLog launchTimeout simulatorStartupTimeout appPushTimeout
	iosInstallPause connectHardwareKeyboard shouldUseSingletonTestManager allowProvisioningDeviceRegistration autoFillPasswords`)

// shownCapabilities are what a client is told of its device.
var shownCapabilities = set(`platformName platformVersion automationName udid deviceName deviceUDID deviceApiLevel deviceModel deviceManufacturer
	deviceScreenSize deviceScreenDensity pixelRatio statBarHeight viewportRect`)

// A care is what a command needs beyond being listed.
type care int

const (
	usual   care = iota // it may name no production app or address
	typed               // it carries the user's own text, which is neither judged nor recorded
	plain               // its words reach a program or an emulator's console on the agent
	files               // it names a file of the phone, and a simulator's files are the agent's
	setting             // it changes the driver's settings
	install             // the hub does it, and only with the session's upload
	script              // it runs JavaScript in a page, or one of methods
)

type route struct {
	care  care
	paths *regexp.Regexp
}

// routes are the paths below a session, whatever their method. A * is one part.
var routes = []route{
	{script, paths(`execute/sync execute/async`)},
	{setting, paths(`appium/settings`)},
	{install, paths(`appium/device/install_app`)},
	{files, paths(`appium/device/(push_file|pull_file|pull_folder)`)},
	{plain, paths(`location appium/(start|stop)_recording_screen appium/app/strings
		appium/device/(finger_print|send_sms|gsm_call|gsm_signal|gsm_voice|power_capacity|power_ac|network_speed)`)},
	{typed, paths(`element/*/value keys actions alert/text cookie appium/element/*/(value|replace_value) appium/device/(set_clipboard|unlock)`)},
	{usual, paths(`timeouts timeouts/(implicit_wait|async_script) url back forward refresh title source screenshot print cookie/*
		window window/(handles|new|rect|maximize|minimize|fullscreen) window/*/size frame frame/parent alert/(accept|dismiss)
		element elements element/active (element|shadow)/*/(element|elements) element/*/(attribute|property|css)/*
		element/*/(shadow|selected|displayed|text|name|rect|enabled|computedrole|computedlabel|click|clear|submit|screenshot|location|location_in_view|size)
		orientation rotation context contexts network_connection ime/(available_engines|active_engine|activated|activate|deactivate) (se/)?log (se/)?log/types
		appium/(context|contexts|commands|extensions|events|log_event|getPerformanceData|performanceData/types) appium/app/(background|launch|close)
		appium/simulator/(touch_id|toggle_touch_id_enrollment)
		appium/device/(rotation|orientation|system_time|activate_app|terminate_app|app_state|remove_app|app_installed|hide_keyboard|is_keyboard_shown)
		appium/device/(lock|is_locked|shake|press_keycode|long_press_keycode|keyevent|current_activity|current_package|open_notifications|start_activity)
		appium/device/(system_bars|display_density|get_clipboard|toggle_airplane_mode|toggle_data|toggle_wifi|toggle_location_services)`)},
}

func paths(patterns string) *regexp.Regexp {
	// Appium passes some paths on to the phone as they are, so a part may not be "." or "..", however that is written.
	return regexp.MustCompile(`^/(` + strings.ReplaceAll(strings.Join(strings.Fields(patterns), "|"), "*", `[\w:@-][\w.:@%~+-]*`) + `)$`)
}

// methods are the "mobile:" commands.
var methods = byCare(map[care]string{
	install: `installApp`,
	files:   `pushFile pullFile pullFolder deleteFile deleteFolder`,
	typed:   `type replaceElementValue keys setClipboard setPasteboard unlock injectEmulatorCameraImage`,
	plain: `getAppStrings startScreenRecording stopScreenRecording startMediaProjectionRecording stopMediaProjectionRecording
		fingerprint sendSms gsmCall gsmSignal gsmVoice powerAc powerCapacity networkSpeed sensorSet setGeolocation setSimulatedLocation`,
	usual: `activateApp terminateApp removeApp clearApp isAppInstalled queryAppState listApps backgroundApp deepLink getContexts getClipboard
		getDeviceTime hideKeyboard isKeyboardShown lock isLocked scroll batteryInfo deviceInfo viewportScreenshot viewportRect

		changePermissions getPermissions performEditorAction getNotifications listSms startService stopService startActivity broadcast
		refreshGpsCache isMediaProjectionRecordingRunning getConnectivity setConnectivity deviceidle bluetooth nfc setUiMode getUiMode
		sendTrimMemory getPerformanceData getPerformanceDataTypes toggleGps isGpsEnabled getDisplayDensity getSystemBars statusBar
		getCurrentActivity getCurrentPackage getGeolocation resetGeolocation dragGesture flingGesture doubleClickGesture clickGesture
		longClickGesture pinchCloseGesture pinchOpenGesture swipeGesture scrollGesture scrollBackTo viewportElementRect acceptAlert dismissAlert
		getDeclaredOrientation openNotifications pressKey screenshots scheduleAction getActionHistory unscheduleAction resetAccessibilityCache
		listWindows listDisplays

		tap selectPickerWheelValue sendMemoryWarning swipe pinch doubleTap twoFingerTap tapWithNumberOfTaps touchAndHold dragFromToForDuration
		rotateElement dragFromToWithVelocity forcePress scrollToElement alert getPasteboard source launchApp killApp performAccessibilityAudit
		activeAppInfo deviceScreenInfo pressButton enrollBiometric sendBiometricMatch isBiometricEnrolled getPermission setPermission
		resetPermission getAppearance setAppearance getIncreaseContrast setIncreaseContrast contentSize setContentSize siriCommand
		pushNotification expectNotification performIoHidEvent calibrateWebToRealCoordinatesTranslation getSimulatedLocation
		resetSimulatedLocation enableVoiceOver disableVoiceOver isVoiceOverEnabled voiceOverMove voiceOverCurrentSpeech shake`,
})

func byCare(lists map[care]string) map[string]care {
	all := map[string]care{}
	for care, names := range lists {
		for name := range set(names) {
			all[name] = care
		}
	}
	return all
}

// Names of parameters and capabilities, at any depth.
var (
	// agentsOwn are an address that the agent would upload to, one of its files, and arguments for its ffmpeg.
	agentsOwn = set(`remotePath stringFile videoFilters hardwareAcceleration`)
	appIDs    = set(`appId bundleId appPackage packageName package pkg`)
	addresses = set(`url uri safariInitialUrl initialDeeplinkUrl`)
	freeText  = set(`message`)
	// unrecorded may hold a password.
	unrecorded = set(`extras arguments environment payload message text user pass headers formFields remotePath steps optionalIntentArguments`)
)

// addressSecrets are a URL's user and password, query and fragment.
var addressSecrets = regexp.MustCompile(`(//)[^/?#]*@|([?#]).*`)
