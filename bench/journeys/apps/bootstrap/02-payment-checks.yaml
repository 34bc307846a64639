name: A payment is checked before it goes
steps:
  - Open the Pay tab
  - Press Review payment with the form blank
  - Errors appear under both the payee and the amount
  - Choose Tom Reed
  - Type 5000 into Amount
  - Try reviewing it again
  - It is refused because there is not enough money
  - Change the amount to 50
  - Tap Review payment once more
  - Cancel in the dialog
  - Return to Home
  - There is no payment to Tom Reed in the list
