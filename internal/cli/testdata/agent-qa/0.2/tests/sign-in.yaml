test-id: t_sign_in
name: Sign in
target: notes
use:
  authState: {name: writer, load: false, capture: true}
steps:
  - Enter {{env:EMAIL}} in Email, enter {{secret:PASSWORD}} in Password and click Continue.
  - Verify "Signed in as bo@example.com" is visible and the Save button is visible.
