name: Create a task with a due date
steps:
  - Tap the pink plus button
  - Try saving the empty task
  - The form says a title is required
  - Enter the title "Order badges"
  - Put it in the Work project
  - Type "bi" in Assignee and pick Bilal
  - Make it High priority
  - Tap the due date field
  - Choose the 15th of the month shown
  - Save the task
  - Order badges is first in the list, with Work, Bilal, High and a due date on the 15th
