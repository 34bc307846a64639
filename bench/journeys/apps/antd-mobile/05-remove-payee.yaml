name: Remove a payee
steps:
  - Open Payees
  - There are four payees
  - Swipe Chloe Nguyen to the left
  - Tap the red Remove button
  - Chloe Nguyen is gone and the other three remain
  - Go back
  - Start sending money
  - Tap the Payee row
  - The picker offers Parkview Rentals but not Chloe Nguyen
  - Cancel the picker
  - "No payee is chosen: the row still says Select"
