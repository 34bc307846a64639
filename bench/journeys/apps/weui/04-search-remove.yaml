name: Finding a parcel and removing it
steps:
  - Search for 7714
  - Coffee beans is the only match
  - Open it
  - Tap Stop tracking
  - Answer Keep
  - You are still on the Coffee beans page
  - Tap Stop tracking a second time
  - Choose Remove
  - The list says "No parcels"
  - Delete the search text
  - Running shoes and Desk lamp remain
