name: Filtering by pool and price
steps:
  - Open the filters
  - Tick Swimming pool
  - Drag the price slider to €150
  - Tap Show hotels
  - Douro View and Patio Naranja are the only hotels listed
  - Bring up the filters again
  - Reset them
  - The limit is back at €200 a night
  - Close the sheet with Show hotels
  - All five hotels are back
