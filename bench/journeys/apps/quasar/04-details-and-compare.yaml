name: Read about a hotel and compare prices
steps:
  - Tap Ribeira Suites
  - Swipe through the gallery to its last slide
  - The slide is captioned Roof terrace
  - Open the Policies tab
  - Expand Pets
  - Dogs are welcome for €15 per stay
  - Go back to the hotel list
  - From the side menu, open Compare
  - Sort the table by price, cheapest first
  - The top row is Sol Hostal at €60
  - Go to the next page of the table
  - This page has just Hotel Retiro followed by Tagus Palace
