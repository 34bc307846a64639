name: Sending tickets to a friend
steps:
  - Go to My tickets
  - Tap the three dots on Open Mic Night
  - Pick "Send to a friend"
  - Enter just "sam" as the email
  - Press Send
  - The dialog stays open and says the address is not valid
  - Change it to sam@example.com
  - Press Send again
  - The tickets are tagged as sent to sam@example.com
  - The tab's badge has gone down to 0
