name: Empty the basket
steps:
  - Go into Taco Loco
  - Add Nachos
  - Add Churros as well
  - The Basket tab shows a badge with 2
  - Open the basket
  - Swipe the Nachos row to the left
  - Tap Remove
  - Only Churros is left and the total is $7.00
  - Tap the minus button on the Churros row
  - The screen says the basket is empty
  - There is no longer a number on the Basket tab
