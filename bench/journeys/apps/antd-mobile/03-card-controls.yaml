name: Card controls
steps:
  - Go to the Card tab
  - The card is Active and "Use abroad" is off
  - Allow the card to be used abroad
  - Drag the daily ATM limit slider to 800
  - The limit reads $800
  - Freeze the card
  - The card's status tag changes to Frozen
  - Go to Home
  - A banner warns that the debit card is frozen
  - Go back to Card and unfreeze it
  - The card is Active again, with "Use abroad" still on
