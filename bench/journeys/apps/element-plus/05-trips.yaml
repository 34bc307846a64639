name: Reviewing one trip and cancelling another
steps:
  - Go to Trips
  - Douro View is confirmed and Patio Naranja is completed
  - Give Patio Naranja four stars
  - The word "Good" appears beside the stars
  - Tap Write a review
  - Write "Lovely courtyard"
  - Post it
  - The review shows on the Patio Naranja card
  - Tap Cancel booking on Douro View
  - Answer Yes
  - Douro View is now tagged Cancelled
