name: Marking a parcel as received
steps:
  - Three parcels are on the way
  - Tap Running shoes
  - Its number is PP204817
  - Mark it as received
  - The shoes have left the On the way list
  - The red badge on Parcels now says 2
  - Look under Delivered
  - Running shoes and Phone case are both listed
