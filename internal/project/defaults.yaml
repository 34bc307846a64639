workspace:
  suiteMatch: ["**/*.suite.yaml", "**/*.suite.yml"]
  hooksFile: hooks.yaml
  envFile: .env
  secretsFile: .env.secrets.local
use:
  cache: true
  parallel: false
  browser:
    name: chromium
    headless: true
  mobile:
    prompts: fail
  timeout:
    step: 10s
    test: 10m
    navigation: 30s
    settle: 1s
  healing:
    maxAttempts: 3
  logCapture:
    console: true
    network: true
  authState:
    load: true
services:
  cache:
    dir: .tapfarm
    ttl: 30d
  authState:
    dir: .tapfarm/auth
  memory:
    enabled: true
    dir: tapfarm-memory
    minTrust: 0.3
    maxInjections: 3
  history:
    maxRuns: 200
    maxAge: 30d
    maxMegabytes: 2048
  hooks:
    sandbox: auto
  mcp:
    host: 127.0.0.1
    port: 3471
    path: /mcp
allowProduction: false
