name: Settings are kept
steps:
  - Enter ada@example.com in Email, enter correct-horse in Password and tap Sign in
  - Tap "Settings"
  - Verify Notifications is on
  - Turn off Notifications
  - Turn on Dark mode
  - Tap "Shop"
  - Tap "Settings"
  - Verify Notifications is off
  - Verify Dark mode is on
  - Tap "Delete account"
  - Tap "Cancel"
  - Verify "Signed in as ada@example.com" is visible
  - Tap "Sign out"
  - Verify the "Sign in" button is visible
