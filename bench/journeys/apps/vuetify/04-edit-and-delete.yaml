name: Edit one task and delete another
steps:
  - Tap "Fix the tap"
  - The Edit task screen shows Marco as the assignee
  - Rename the task to "Call the plumber"
  - Lower its priority to Low
  - Save
  - The list has "Call the plumber" in place of "Fix the tap"
  - Open "Update slides"
  - Tap the bin in the top bar
  - Confirm the deletion
  - Update slides is gone and five tasks are left to do
