test-id: t_note
name: Write a note
platform: web
context: The editor appears after signing in.
meta:
  timeout: 2 minutes
  retries: 0
  record: false
setup: [Make a title]
teardown: [h_clean]
steps:
  - Enter {{env:EMAIL}} in Email, enter {{secret:PASSWORD}} in Password and click Continue. Verify Signed in as {{env:EMAIL}} is visible.
  - step: Type {{env:TITLE}} into Title and click Save
    timeout: 20s
    maxAttempts: 2
    screenshot: true
  - step: Verify Quarterly plan is visible
    capture:
      variable: NUMBER
      method: regex
      pattern: 'Note (\d+)'
  - Verify "{{env:NUMBER}}" equals "1041"
