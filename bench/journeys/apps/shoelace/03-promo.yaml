name: Using the discount code from Help
steps:
  - Open the Help tab
  - Expand the question about discounts
  - The answer gives the code ENCORE
  - Go back to What's on
  - Book Jazz by the River
  - Type ENCORE in the promo code field
  - The total drops to £27.00
  - Tick the venue rules box
  - Complete the purchase
  - The jazz ticket shows as paid £27.00
  - The count on My tickets is 3
