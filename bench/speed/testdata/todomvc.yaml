name: To-dos
data: [{N: 1}, {N: 2}, {N: 3}, {N: 4}, {N: 5}, {N: 6}, {N: 7}, {N: 8}, {N: 9}, {N: 10}]
steps:
  - Type "milk" into "What needs to be done?" and press Enter
  - Type "bread" into "What needs to be done?" and press Enter
  - Type "item {{env:N}}" into "What needs to be done?" and press Enter
  - Verify "3 items left" is visible
  - Check the checkbox next to "milk"
  - Verify "2 items left" is visible
  - Click "Active"
  - Verify "milk" is not visible
  - Click the "Completed" link
  - Verify "milk" is visible
  - Click "All"
  - Verify "item {{env:N}}" is visible
  - Click "Clear completed"
  - Verify "milk" is not visible
