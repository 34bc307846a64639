name: Review a delivered order
steps:
  - Open the account tab ("Me")
  - Start a review for order A-2201
  - The Submit review button is disabled
  - Give it four stars
  - Write "Roomy and light" in the comment box
  - The character counter reads 15/80
  - Submit the review
  - The order shows "Rated 4 of 5" with the comment below it
  - The "Write a review" button is no longer offered
