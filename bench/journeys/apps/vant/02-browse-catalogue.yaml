name: Browse, filter and sort the catalogue
steps:
  - Swipe the "New season" banner to the left
  - The banner now advertises Audio week
  - Open the "All categories" dropdown
  - Select Audio
  - Exactly three products are listed
  - Change the order from Featured to Lowest price
  - The order is Pocket Radio, Podcast Mic, Studio Headphones
  - Type "lamp" in the search box
  - No products match
  - Set the category back to All categories
  - The Desk Lamp appears, priced $42.00
