name: Guest details are checked and choices are kept
steps:
  - Tap Reserve on Tram Stop Inn
  - Add breakfast
  - The total goes up to €140
  - Tap Continue
  - Type "nobody" in the email field
  - Try to book
  - The form says the name is required and asks for a valid email
  - Tap Back
  - The total is still €140
  - Close the booking with the X
  - You are back at the list of hotels
