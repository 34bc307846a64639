name: Change the cart
steps:
  - Tap "Browse as guest"
  - Tap "Add" next to "Cobalt Mug"
  # This one is further down the list: tapfarm scrolls to it.
  - Tap "Add" next to "Coral Tent"
  - Tap "Cart"
  - Tap "Increase quantity" next to "Cobalt Mug"
  - 'Verify "Total: $214.00" is visible'
  - Tap "Remove" next to "Coral Tent"
  - Verify "Remove this item?" is visible
  - Tap "Yes, remove"
  - Verify "Coral Tent" is not visible
  - 'Verify "Total: $24.00" is visible'
