name: Removing bought items asks first
steps:
  - Go to the shopping list
  - "\"Remove ticked\" should be greyed out"
  - Tick Sea salt
  - Press Remove ticked
  - Back out of the dialog with Cancel
  - Sea salt is still on the list, crossed out
  - Press Remove ticked again
  - This time, confirm
  - Olive oil is the only item left
