workspace:
  testMatch: [tests/**/*.yaml]
  suiteMatch: [suites/**/*.suite.yaml]
  hooksFile: hooks.yaml
  envFile: sample.env
  secretsFile: sample.secrets
  agentRules: ./rules.md
registry:
  targets:
    notes-web:
      platform: web
      product: notes
      url: "{{env:SITE}}"
    notes-android:
      platform: android
      product: notes
      appPackage: com.example.notes
      appActivity: .MainActivity
  devices:
    pixel:
      platform: android
      transport: local
      match:
        avd: Pixel_7
        platformVersion: "14"
        automationName: UiAutomator2
  providers: {}
use:
  cache: true
  parallel: false
  browser:
    name: chromium
    headless: true
    viewport: {width: 1280, height: 720}
  mobile:
    appState: preserve
  timeout:
    step: 30s
    test: 5m
    navigation: 1m
  healing:
    maxAttempts: 3
  planner:
    maxSubActions: 10
    previousStepCount: 5
  logCapture:
    console: true
    network: true
services:
  dashboard:
    port: 3100
    dbPath: .agent-qa/runs.db
    artifactsDir: .agent-qa/artifacts
  mcp:
    enabled: true
    transport: http
    host: 127.0.0.1
    port: 3471
    path: /mcp
  cache:
    dir: .agent-qa/cache
    ttl: 7d
  logging:
    level: warn
  recording:
    enabled: false
  memory:
    enabled: true
    dir: agent-qa-memory
    minTrust: 0.3
    maxInjections: 3
analytics:
  privacy: true
