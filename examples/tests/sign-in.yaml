name: Sign in
steps:
  - Type "ada@example.com" into Email
  - Type "not-my-password" into Password
  - Tap "Sign in"
  - Verify "Wrong email or password" is visible
  - Type "correct-horse" into Password
  - Tap "Sign in"
  - Verify "Hello, Ada" is visible
