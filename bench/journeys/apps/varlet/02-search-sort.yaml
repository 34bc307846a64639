name: Searching and sorting recipes
steps:
  - Search for "soup"
  - Only the lentil and tomato soups are listed
  - Empty the search box
  - Tap the sort button
  - Pick Quickest from the sheet
  - Greek salad comes first and Beef stew last
  - Narrow the list down to dinners
  - Three recipes remain, with Lentil soup at the top
