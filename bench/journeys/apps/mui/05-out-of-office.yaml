name: Set an out-of-office reply
steps:
  - Open Settings from the side menu
  - The Reply text field is disabled
  - Enable the out-of-office reply
  - Enter "Back on Monday" as the reply text
  - Under Message list, choose Subjects only
  - Return to the Inbox
  - 'A banner reads "Auto-reply: Back on Monday"'
  - The SkyJet row shows its subject but no longer mentions the gate
  - Tap Turn off in the banner
  - The banner disappears
