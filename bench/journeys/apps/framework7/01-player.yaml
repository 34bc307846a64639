name: Play, skip and like a song
steps:
  - Tap the song Slow River
  - The player opens and is playing Slow River by Ada Stone
  - Skip to the next track
  - Golden Hour is playing, track 4 of 7
  - Like it with the heart
  - Pause the music
  - Drag the volume all the way up
  - The player is paused and the volume reads 100%
  - Go to Playlists and open Liked Songs
  - Golden Hour is in the playlist
