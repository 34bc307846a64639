name: Log a swim
steps:
  - Open the Workouts tab
  - Tap the round plus button
  - Enter "Pool laps" as the title
  - Tap Save
  - An error says the minutes must be greater than zero
  - Change the activity to Swim
  - Enter 40 for the minutes
  - Enter a distance of 1.5 km
  - Save the workout
  - Pool laps is at the top of the list as a 40-minute Swim
  - Go to Today
  - The week's progress reads 140 of 150 active minutes
