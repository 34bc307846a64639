name: Goal
steps:
  - Get whichever costs least, however that is done here
  - Verify "Bought the tin one" is visible
