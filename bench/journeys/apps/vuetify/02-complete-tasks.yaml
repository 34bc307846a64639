name: Complete tasks
steps:
  - Filter the list with the Trip chip
  - Just Renew passport and Book flights are shown
  - Tick off Book flights
  - Mark Renew passport as done too
  - The list shows "No tasks here"
  - The tabs read To do (4) and Done (3)
  - Open the Done tab
  - Untick Renew passport
  - Go to Projects
  - Trip shows 1 of 2 done
