name: Send an instant transfer
steps:
  - Checking starts with a balance of $2,450.00
  - Tap Send money
  - Open the payee picker, choose Ben Carter and press OK
  - Enter 5000 as the amount
  - The form warns that there are not enough funds
  - Change the amount to 120
  - Select the Instant speed
  - Tap Continue
  - The confirmation mentions $120.00, Ben Carter and a $1.50 fee
  - Send it
  - A "Transfer sent" screen is displayed
  - Return to the home screen
  - The Checking balance is now $2,328.50
