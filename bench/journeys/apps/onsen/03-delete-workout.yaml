name: Filter and delete workouts
steps:
  - Go to Workouts
  - Filter by Swim
  - The list says there are no workouts yet
  - Switch the filter to Run
  - Park loop and Hill repeats are shown, but not Commute
  - Tap Hill repeats
  - Choose Delete from the sheet
  - When asked whether you are sure, choose Keep
  - Hill repeats is still in the list
  - Tap Park loop, choose Delete and confirm
  - Show all workouts
  - Only Commute and Hill repeats remain
