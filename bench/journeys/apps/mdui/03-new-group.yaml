name: Starting a group
steps:
  - Tap the floating button at the bottom right
  - Name the group "Road trip"
  - Tick Marco
  - Press Create
  - You are told to pick at least two people
  - Tick Alice too
  - Press Create again
  - Road trip heads the list, with "Added Marco and Alice" under it
  - Filter by Groups
  - "There are three groups: Road trip, Book club and Five-a-side"
