# Runs your tests on an iOS simulator. Copy it to .github/workflows/.
# Set the repository variable TAPFARM_REPOSITORY to the git URL of tapfarm's source.
name: iOS UI tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SCHEME: MyApp
  APP: build/Build/Products/Debug-iphonesimulator/MyApp.app

jobs:
  simulator:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      - name: Build the app
        run: xcodebuild build -scheme "$SCHEME" -destination 'generic/platform=iOS Simulator' -derivedDataPath build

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
          tapfarm install-mobile-drivers --ios

      - name: Boot a simulator
        run: tapfarm devices boot --platform ios --model iPhone --os 18 --headless

      - name: Check the simulator
        run: tapfarm devices check --platform ios --bundle device-check.zip

      - name: Test
        run: tapfarm run --platform ios --app "$APP" --junit-output junit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ios
          include-hidden-files: true
          path: |
            junit.xml
            device-check.zip
            .tapfarm/runs/
