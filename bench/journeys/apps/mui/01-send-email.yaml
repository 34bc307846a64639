name: Write and send an email
steps:
  - Tap the pencil button to write a new message
  - Type "to" in the To field
  - Pick tonia@acme.example from the suggestions
  - Tap Send straight away
  - The message is not sent, and the form says a subject is required
  - Use "Quarterly numbers" as the subject
  - Set the priority to High
  - Write "Figures are ready for you." as the message
  - Send it
  - Open the Sent folder from the menu
  - Open "Quarterly numbers"
  - It is addressed to tonia@acme.example and labelled High priority
