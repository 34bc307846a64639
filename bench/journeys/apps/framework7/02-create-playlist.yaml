name: Create a playlist
steps:
  - Open the Playlists tab
  - Tap the plus at the top
  - Name the playlist "Focus" and press OK
  - Focus is listed with 0 songs
  - Switch to Songs
  - Search for "ada"
  - Just Slow River and Blue Kitchen remain
  - Tap the three dots next to Blue Kitchen
  - Add it to Focus
  - A message confirms "Added to Focus"
  - Go back to Playlists
  - Focus now has 1 song
