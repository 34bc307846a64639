name: Changing how a parcel is delivered
steps:
  - Open the desk lamp parcel
  - It is in transit and due on Tuesday
  - Tap Delivery day
  - Scroll the wheel to Thursday
  - Tap Done
  - Tap the "If I'm out" row
  - Choose to leave it with a neighbour
  - The page shows Thursday and "With a neighbour"
  - Switch on text updates
  - Go back
  - In the list, the desk lamp is due on Thursday
