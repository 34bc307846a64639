name: Filtering and searching chats
steps:
  - Tap the Unread chip
  - Just Priya and Book club are shown
  - Turn on Groups as well
  - Book club is the only chat left
  - Switch the Unread filter off
  - Search for "five"
  - Five-a-side is listed on its own
  - Replace the search text with "zebra"
  - The app says no chats match
