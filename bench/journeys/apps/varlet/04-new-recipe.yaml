name: Creating a recipe
steps:
  - Tap New in the bottom bar
  - Try to create the recipe without filling anything in
  - The form complains about both the name and the meal
  - Call the recipe "Fish pie"
  - Choose Dinner as the meal
  - Drag the cooking time slider to 60 minutes
  - Turn on "Add to saved recipes"
  - Tap Create recipe
  - Fish pie is in the list as a 60 min dinner
  - Open the Saved tab
  - Both Beef stew and Fish pie are there
