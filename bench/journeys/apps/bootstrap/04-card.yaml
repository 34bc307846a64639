name: Freezing the card keeps its limit
steps:
  - Open the Card tab
  - The card ending 4821 is marked Active
  - Slide the daily cash limit up to £400
  - Freeze the card
  - The badge on the card changes to Frozen
  - The daily cash limit still reads £400
  - Switch the freeze off again
  - Make sure the card is Active once more
