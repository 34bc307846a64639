name: Filter hotels
steps:
  - The list starts with 6 hotels
  - Open the filters with the icon at the top right
  - Slide the maximum price down to €150
  - Tick Swimming pool
  - Tap Show results
  - Ribeira Suites is the only hotel left
  - Set the destination to Madrid
  - A message says no hotels match
  - Open the filters again, reset them and show the results
  - The two Madrid hotels, Hotel Retiro and Sol Hostal, are listed
