name: Top up the holiday fund
steps:
  - The Holiday fund stands at 60%
  - Choose "Top up savings"
  - Tap plus twice
  - The button now reads "Move $150.00"
  - Move the money
  - The Holiday fund shows $750.00 of $1,000.00
  - Checking has gone down to $2,300.00
  - Open Activity
  - The first entry is Holiday fund, -$150.00
