name: Look through transactions
steps:
  - Open the Activity tab
  - Pull the list down to refresh it
  - A new Sunrise Bakery payment of $8.40 appears at the top
  - Load more transactions
  - Tap the Iron Gym payment
  - Its reference is TX-892
  - Close the details
  - Filter by Money in
  - Only Acme Payroll, Tax refund and Interest are listed, with no negative amounts
  - Search for "casino"
  - The list gives way to a "No transactions" message
