# Appium's ApiDemos app, on an Android phone or emulator:
#   npm install --ignore-scripts --no-save --prefix . android-apidemos@5.0.0
#   tapfarm run
registry:
  targets:
    apidemos:
      platform: android
      app:
        path: node_modules/android-apidemos/apks/ApiDemos-debug.apk
