name: Reorder a playlist
steps:
  - Go to Playlists
  - Open Road Trip
  - Night Drive is the first song
  - Tap Reorder
  - Drag Last Train by its handle to the top of the list
  - Tap Done
  - The order is Last Train, Night Drive, Golden Hour, Wildfire
  - Play the whole playlist
  - The player starts with Last Train, track 1 of 4
