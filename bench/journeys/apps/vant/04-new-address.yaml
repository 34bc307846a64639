name: Add a default address
steps:
  - Go to the Me tab
  - Tap "Add an address"
  - Press Save with the form still blank
  - Errors appear under all three fields
  - Fill in Omar Haddad as the recipient and 77 Pine Avenue as the street
  - Enter 941 as the ZIP code
  - Try to save again
  - The form stays open and says the ZIP code must have 5 digits
  - Correct the ZIP code to 94107
  - Turn on "Set as default"
  - Save the address
  - Omar Haddad now has the Default tag and Dana Wells does not
