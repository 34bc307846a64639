name: Search and sort restaurants
steps:
  - Search for "italian"
  - Only Luigi Trattoria and Pasta Fresca are listed
  - Replace the search text with "thai"
  - Check that the app says no restaurants were found
  - Clear the search
  - All five restaurants are back
  - Tap the sort arrows at the top right
  - Choose Fastest delivery
  - Taco Loco is now first in the list and Sakura House is last
  - Open the first restaurant
  - Its menu offers Churros for $4.00
