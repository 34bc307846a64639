name: Change goals and units
steps:
  - Go to the Goals tab
  - Move the weekly minutes slider to its maximum
  - The goal reads 300 min
  - Select Miles
  - Turn off Track water
  - Open Today
  - This week shows 100 of 300 active minutes
  - The Water card is gone
  - Open Workouts
  - The distance of Park loop is 3.1 mi
