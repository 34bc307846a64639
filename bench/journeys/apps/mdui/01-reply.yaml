name: Replying to a message
steps:
  - The Chats tab carries a badge of 5
  - Open the conversation with Priya
  - Her last message asks about lunch tomorrow
  - Write "Yes, noon works" in the message box
  - Hit the send button
  - Your reply appears below her messages
  - Go back to the chat list
  - "The preview under Priya reads \"You: Yes, noon works\""
  - The badge on the Chats tab is down to 3
