# Runs your tests on an Android emulator. Copy it into .gitlab-ci.yml, after a job that builds $APP as an artifact.
# Set the CI/CD variable TAPFARM_REPOSITORY to the git URL of tapfarm's source.
android-ui-tests:
  # An emulator needs /dev/kvm. Give a runner of your own this tag, and devices = ["/dev/kvm"] under [runners.docker].
  tags: [kvm]
  image: golang:1.26-bookworm
  parallel: 2
  timeout: 45m
  variables:
    APP: app/build/outputs/apk/debug/app-debug.apk
    ANDROID_HOME: /opt/android-sdk
    IMAGE: system-images;android-34;google_apis;x86_64
    TOOLS: https://dl.google.com/android/repository/commandlinetools-linux-11076708_latest.zip
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends default-jre-headless unzip libgl1 libnss3 libpulse0 libxkbfile1 libx11-xcb1
    - curl -fsSL "$TOOLS" -o /tmp/tools.zip && unzip -q /tmp/tools.zip -d /tmp
    - mkdir -p "$ANDROID_HOME/cmdline-tools" && mv /tmp/cmdline-tools "$ANDROID_HOME/cmdline-tools/latest"
    - export PATH="$ANDROID_HOME/cmdline-tools/latest/bin:$ANDROID_HOME/platform-tools:$PATH"
    - echo y | sdkmanager emulator platform-tools "platforms;android-34" "build-tools;35.0.0" "$IMAGE" > /dev/null
    - echo no | avdmanager create avd --name ci --package "$IMAGE" --device pixel_6
    - git clone --depth 1 "$TAPFARM_REPOSITORY" /tmp/tapfarm && go install -C /tmp/tapfarm ./cmd/tapfarm
    - tapfarm install-mobile-drivers --android
    - tapfarm devices boot ci --headless
  script:
    # Chrome's welcome screens would cover the check's page.
    - adb shell "echo '_ --disable-fre --no-first-run --no-default-browser-check' > /data/local/tmp/chrome-command-line"
    - adb shell am set-debug-app --persistent com.android.chrome
    - adb shell pm grant com.android.chrome android.permission.POST_NOTIFICATIONS
    - tapfarm devices check --platform android --bundle device-check.zip
    - tapfarm run --platform android --app "$APP" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --junit-output junit.xml
  artifacts:
    when: always
    paths: [.tapfarm/runs/, device-check.zip]
    reports:
      junit: junit.xml
