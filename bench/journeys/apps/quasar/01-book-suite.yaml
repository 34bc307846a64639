name: Book a suite with breakfast
steps:
  - Open Casa Alfama
  - Tap Book now
  - In the month the calendar opens on, pick the 10th for check-in and the 13th for check-out
  - It says 3 nights are selected
  - Continue to the room step
  - Choose the Suite
  - Add breakfast
  - The total is €540
  - Continue
  - Enter the name Rita Gomes and the email "rita@example", then try to confirm the booking
  - The email is rejected as not valid
  - Correct the email to rita@example.com
  - Confirm the booking
  - My trips shows Casa Alfama as Confirmed for Rita Gomes, 3 nights, €540
