name: Scaling a recipe and shopping for it
steps:
  - Open the mushroom risotto
  - It is set to 2 servings and needs 160 g of rice
  - Increase the servings to 4
  - The amounts are now 320 g of rice, 400 g of mushrooms and 80 g of parmesan
  - Tap "Add to shopping list"
  - The badge on the Shopping tab reads 5
  - Switch to that tab
  - Tick off the rice
  - It says 4 left to buy
