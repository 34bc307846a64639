name: Topping up savings pots
steps:
  - Go to Pots
  - Expand New bike
  - It shows £450 of £500
  - Add £50 to it
  - The pot now says the goal is reached
  - Expand the Holiday pot
  - Put £50 in this one too
  - Head back to Home
  - The balance should be £1,140.50
  - The top two transactions are the Holiday pot and the New bike pot
