test-id: t_note
name: Write a note in the same session
target: notes
steps:
  - step: '{{runHook:"h_title"}} Type {{env:TITLE}} into Title'
    retries: 1
    capture:
      variable: TYPED
      method: selector
      selector: title
  - Click Save. Verify "{{env:TYPED}}" equals "Ideas of bo".
  - Verify "{{runJS:'document.querySelectorAll("li").length'}}" equals "1"
