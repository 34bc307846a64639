name: Delete several messages
steps:
  - Tick the message from City Library
  - Also tick the one from Gadget Weekly
  - The top bar says 2 selected
  - Tap the bin icon
  - Neither message is in the inbox any more
  - Open the menu and go to Trash
  - Both messages are here
  - Tap Empty trash
  - Confirm that they should be deleted forever
  - The folder shows "No messages here"
