name: Sync steps and track water
steps:
  - The step count is 4,200
  - Pull the screen down to sync
  - Steps go up to 5,750
  - Add one glass of water
  - The Water card says 4 of 6 glasses
  - Add two more glasses
  - A "Well done!" alert pops up
  - Dismiss it
  - Take one glass off with the minus button
  - The count is 5 of 6 glasses
