name: Changing the settings
steps:
  - Open Settings
  - Set yourself to Busy
  - It says that friends see you as Busy
  - Turn off message previews
  - Move the text size slider to 20
  - "The label reads \"Message text size: 20\""
  - Have the chats sorted by name
  - Go back to the Chats tab
  - The list starts with Alice and ends with Priya
  - No message text is shown under the names
