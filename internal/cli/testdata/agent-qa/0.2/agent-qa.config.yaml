workspace:
  testMatch: [tests/**/*.yaml]
  suiteMatch: [suites/**/*.suite.yaml]
  hooksFile: hooks.yaml
  envFile: sample.env
  secretsFile: sample.secrets
registry:
  targets:
    notes:
      platform: web
      url: "{{env:SITE}}"
      environment: local
    notes-live:
      platform: ios
      bundleId: com.example.notes
      environment: production
  llms:
    - name: local
      provider: openai-compatible
      model: small
      baseURL: "{{env:SITE}}/v1"
      providerHeaders: {X-Team: qa}
      vision: false
      contextWindow: 32000
  remotes:
    - name: grid
      protocol: playwright
      url: "{{env:SITE}}/grid"
      headers: {X-Team: qa}
use:
  llm: local
  planner:
    maxActions: 20
    maxPlanningTurns: 8
services:
  authState:
    dir: .agent-qa/auth-states
  accessibility:
    enabled: false
    standard: wcag2aa
    runAfter: every-step
    failOnViolation: false
    disableRules: [color-contrast]
    exclude: ["#ads"]
allowProduction: false
knowledge:
  dir: knowledge
plugins: []
