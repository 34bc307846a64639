name: Sort tasks and check the workload
steps:
  - Open the sort menu in the top bar
  - Choose A to Z
  - Book flights is first and Update slides is last
  - Now sort by Priority
  - The High tasks come first, then the Medium ones, and the Low one is last
  - Open Team
  - Sort the table by the Open column so that the biggest number is on top
  - Maya is in the first row with 3 open tasks
