name: Add a project
steps:
  - Go to Projects
  - Tap New project
  - Type Work as the name
  - Tap Create
  - You are told that the project already exists
  - Change the name to Garden and create it
  - A Garden card appears with 0 of 0 done
  - Return to Tasks
  - Select the Garden chip
  - No tasks are listed
