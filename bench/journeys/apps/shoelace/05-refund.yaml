name: Getting a refund
steps:
  - Open My tickets
  - There is one order, for two Open Mic Night tickets
  - Open the menu on that order
  - Ask for a refund
  - The dialog says £20.00 will go back to your card
  - Tap Not now
  - The order is still there
  - Open its menu again
  - Tap Get a refund
  - Go through with it this time
  - The page says you have no tickets
