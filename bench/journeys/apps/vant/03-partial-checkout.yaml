name: Pay for part of the cart
steps:
  - Open the Cart tab
  - Check the total is $70.00
  - Untick the Desk Lamp
  - The total goes down to $28.00
  - Tap Pay
  - Pay with the gift balance
  - Dismiss the thank-you dialog
  - The lamp is still in the cart but the mug is gone
  - Swipe left on the Desk Lamp and tap Delete
  - Confirm the removal
  - The cart is empty
  - Go to Me
  - Order A-2202 is listed for $28.00, paid with Gift balance
