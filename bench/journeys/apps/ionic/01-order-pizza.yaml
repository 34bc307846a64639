name: Order a pizza and pay cash
steps:
  - Open Luigi Trattoria
  - Add a Margherita
  - Go to the basket
  - The total should be $14.00, delivery included
  - Tap Checkout
  - Enter "12 Baker Street" as the address
  - Type 5551234567 in the phone field
  - Change the payment method to Cash and confirm the choice
  - Switch on "Leave at the door"
  - Place the order
  - "Order #1043 is listed as Preparing, going to 12 Baker Street and paid with Cash"
