name: Use a promo code
steps:
  - Tap Sakura House
  - Add the Miso Ramen to the basket
  - Open the Basket tab
  - Increase the ramen to 2 with the plus button
  - Verify the subtotal is $24.00
  - Enter the promo code FREEFOOD and apply it
  - A message says the code is not valid
  - Change the code to TASTY10
  - Tap Apply
  - A discount of $2.40 is shown
  - The total has dropped to $24.60
