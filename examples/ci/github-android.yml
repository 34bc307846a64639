# Runs your tests on an Android emulator. Copy it to .github/workflows/.
# Set the repository variable TAPFARM_REPOSITORY to the git URL of tapfarm's source.
name: Android UI tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  APP: app/build/outputs/apk/debug/app-debug.apk

jobs:
  emulator:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - name: Build the app
        run: ./gradlew assembleDebug

      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      - name: Install tapfarm
        env:
          SOURCE: ${{ vars.TAPFARM_REPOSITORY }}
        run: |
          git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/tapfarm"
          go install -C "$RUNNER_TEMP/tapfarm" ./cmd/tapfarm
          tapfarm install-mobile-drivers --android

      - name: Boot an emulator
        env:
          IMAGE: system-images;android-34;google_apis;x86_64
        run: |
          sudo chmod 666 /dev/kvm
          tools="$ANDROID_HOME/cmdline-tools/latest/bin"
          export ANDROID_AVD_HOME="$RUNNER_TEMP/avd"
          mkdir -p "$ANDROID_AVD_HOME"
          echo y | "$tools/sdkmanager" emulator platform-tools "$IMAGE" > /dev/null
          echo no | "$tools/avdmanager" create avd --name ci --package "$IMAGE" --device pixel_6
          tapfarm devices boot ci --headless

      - name: Check the emulator
        run: |
          export PATH="$ANDROID_HOME/platform-tools:$PATH"
          # Chrome's welcome screens would cover the check's page.
          adb shell "echo '_ --disable-fre --no-first-run --no-default-browser-check' > /data/local/tmp/chrome-command-line"
          adb shell am set-debug-app --persistent com.android.chrome
          adb shell pm grant com.android.chrome android.permission.POST_NOTIFICATIONS
          tapfarm devices check --platform android --bundle device-check.zip

      - name: Test
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: tapfarm run --platform android --app "$APP" --shard "$SHARD" --junit-output junit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: android-${{ matrix.shard }}
          include-hidden-files: true
          path: |
            junit.xml
            device-check.zip
            .tapfarm/runs/
