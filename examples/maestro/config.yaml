flows:
  - "*"
