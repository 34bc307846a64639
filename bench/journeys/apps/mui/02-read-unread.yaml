name: Read and unread mail
steps:
  - "The title shows three unread messages: Inbox (3)"
  - Turn on the Unread filter
  - Tom Becker's message is no longer listed
  - Open the mail from SkyJet
  - It says boarding is at gate B12
  - Go back
  - The title is now Inbox (2) and SkyJet has left the filtered list
  - Switch the Unread filter off
  - Open Tom Becker's message
  - Mark it as unread from the three-dot menu
  - You are back in the inbox and the count is 3 again
