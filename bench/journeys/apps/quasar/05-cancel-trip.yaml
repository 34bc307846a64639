name: Cancel a trip
steps:
  - Open the menu
  - Choose My trips
  - Two trips are listed, both Confirmed
  - Tap Cancel trip on the Douro Inn booking
  - '"Cancel booking" is disabled while no reason is selected'
  - Give "Change of plans" as the reason
  - Go ahead and cancel the booking
  - Douro Inn is marked Cancelled and Hotel Retiro is still Confirmed
  - A banner says €340 will be refunded
