name: Pinning one chat and deleting another
steps:
  - Open Alice's chat
  - Tap the three dots
  - Choose Pin to top
  - Alice is now first in the list
  - Go into the chat with Marco
  - Open its overflow menu
  - Select Delete chat
  - A dialog asks about deleting the chat with Marco
  - Confirm the deletion
  - Marco is gone and the other four chats are still there
