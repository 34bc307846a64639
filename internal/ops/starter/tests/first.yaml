name: Sign in and fill the cart
steps:
  - Type "ada@example.com" into Email
  - Type "correct-horse" into Password
  - Tap "Sign in"
  - Verify "Hello, Ada" is visible
  - Tap "Add" next to "Cobalt Mug"
  - Tap "Cart"
  - Verify "Cobalt Mug" is visible
