name: Remove songs from a playlist
steps:
  - Tap Playlists in the tab bar
  - Sunday Morning has 2 songs
  - Open that playlist
  - Swipe left on Slow River
  - Tap Remove
  - Only Blue Kitchen is left
  - Go back
  - Sunday Morning is down to 1 song
  - Open Liked Songs
  - It says the playlist is empty
