name: Finding transactions
steps:
  - Type "coffee" in the search box
  - Two Corner Coffee payments are listed and nothing else
  - Tap the one from 9 May
  - A sheet shows an amount of £5.10
  - Close the sheet with its X
  - Clear the search
  - Open the Show menu
  - Choose Money in
  - The list has just the shoe shop refund and the salary
