name: Paying a friend
steps:
  - The current account holds £1,240.50
  - Go to Pay
  - Select Maya Patel as the payee
  - Enter 25.50 for the amount
  - Put "Pizza night" as the reference
  - Tap Review payment
  - You are asked whether to send £25.50 to Maya Patel
  - Send it
  - The balance has dropped to £1,215.00
  - Open the newest transaction
  - Its reference is Pizza night
