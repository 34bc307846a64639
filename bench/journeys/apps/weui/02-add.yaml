name: Tracking a new parcel
steps:
  - Go to the Add tab
  - Enter PP204817 as the number
  - Tap Start tracking
  - A message says you already track this parcel
  - Dismiss it
  - Correct the number to PP900311
  - Give it the nickname "Winter coat"
  - Submit the form again
  - Winter coat is in the list with the status Label created
  - The Parcels badge shows 4
