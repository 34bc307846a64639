name: Cancel an order
steps:
  - Open Orders
  - "Order #1042 is being prepared"
  - Tap Cancel order
  - "A dialog asks about cancelling #1042 and promises a full refund"
  - Choose to keep the order
  - The order is still in the Active list
  - Cancel the order again, and this time confirm
  - There are no active orders
  - Switch to Past
  - "Order #1042 is marked Cancelled, while #1017 is Delivered"
