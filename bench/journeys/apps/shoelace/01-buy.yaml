name: Buying premium tickets
steps:
  - Tap Book next to Hamlet
  - The total starts at £45.00
  - Make it two tickets
  - Switch to premium seats
  - The total is now £120.00
  - Tap Buy tickets
  - A warning asks you to accept the venue rules
  - Accept them
  - Tap Buy tickets again
  - My tickets lists Hamlet with 2 Premium seats
