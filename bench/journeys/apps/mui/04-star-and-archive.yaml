name: Find, star and archive a message
steps:
  - Search the mail for Priya
  - Two messages are found
  - Star the one about the offsite photos
  - Open the navigation menu
  - Select Starred
  - Check that "Offsite photos" is the only message
  - Open it
  - Use the overflow menu to move it to the archive
  - Go to the Inbox
  - Verify "Budget review" is there but "Offsite photos" is not
