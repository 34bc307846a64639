name: Save hotels and undo a removal
steps:
  - Tap the heart on Tagus Palace
  - Save Douro Inn too
  - Open the side menu
  - Saved has a badge showing 2
  - Go to Saved
  - Un-heart Tagus Palace
  - Douro Inn is the only hotel card left
  - Tap Undo in the message at the bottom
  - Both hotels are in the saved list again
