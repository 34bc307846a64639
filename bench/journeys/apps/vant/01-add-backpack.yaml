name: Add a backpack in a chosen colour
steps:
  - Open the Canvas Backpack
  - Tap "Add to cart" without choosing anything
  - You are asked to choose a colour
  - Tap the Colour field
  - Pick Olive on the wheel and confirm
  - Raise the quantity to 2
  - Add it to the cart
  - Go to the cart
  - The Canvas Backpack is there in Olive, quantity 2
  - The total comes to $166.00
