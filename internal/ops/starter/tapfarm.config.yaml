registry:
  targets:
    app:
      # tapfarm's built-in example shop. Put your own site here, or your app:
      #   appPackage: com.example.app
      #   bundleId: com.example.app
      #   app: {android: build/app-debug.apk, ios: build/App.app}
      # Beside an app, the url is opened in a phone-sized browser when no phone is attached.
      url: "example:shop"

use:
  browser:
    phone: true
  timeout:
    step: 10s
