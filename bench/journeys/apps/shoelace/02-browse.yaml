name: Narrowing down the events
steps:
  - Neon Owls is marked as sold out
  - Change the type filter to Music
  - Three events are left
  - Turn on Cheapest first
  - Folk Night moves to the top
  - Bring the price slider down to £30
  - Folk Night and Jazz by the River are the two events shown
  - Search for "opera"
  - You see "No events found"
