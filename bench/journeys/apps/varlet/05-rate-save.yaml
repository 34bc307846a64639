name: Rating and saving a recipe
steps:
  - Tap Tomato soup
  - Check that it has not been rated yet
  - Give it four stars
  - The page says "You gave this 4 out of 5"
  - Tap the heart at the top right
  - Go back with the arrow in the title bar
  - Show the saved recipes only
  - Tomato soup is one of two recipes shown
