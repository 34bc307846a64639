sentence:
  - I have a <product> in my cart
  - I have these products in my cart
steps:
  - Tap "Add" next to "{{param:product}}"
