name: Change playback settings
steps:
  - Night Drive and Wildfire both carry an E badge
  - Open Settings
  - Tap Audio quality
  - Choose Lossless
  - Back in Settings, the note says streaming uses about 600 MB per hour
  - Increase the crossfade to 4 seconds
  - Turn on "Hide explicit songs"
  - Audio quality shows Lossless and the crossfade shows 4
  - Go to the Songs tab
  - Night Drive and Wildfire are both hidden, leaving five songs
