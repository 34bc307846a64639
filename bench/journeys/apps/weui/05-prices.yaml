name: Working out postage
steps:
  - Open Prices
  - The total starts at £4
  - Select the large size
  - Add a signature
  - The total comes to £14
  - Add insurance on top
  - Now the total is £17
  - Change the size to Medium
  - Untick Signature
  - It should cost £10
