name: Booking a hotel for chosen dates
steps:
  - Reserve Casa Azul
  - Open the check-in calendar
  - Pick 18 June
  - Raise the nights to 3
  - The total is €360
  - Continue to the guest details
  - Enter Ana Costa as the name
  - Enter ana@example.com as the email
  - Tap Book now
  - Casa Azul appears under Trips as Confirmed
  - That booking runs from 18 Jun 2027 for 3 nights
