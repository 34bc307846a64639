# Written by tapfarm. Review it like code: it says what each step touches.
version: 1
plans:
  - platform: web
    steps:
      - step: Tap Continue
        target: {role: button, name: Continue, id: next}
      - step: Tap Continue
        target: {role: button, name: Continue, section: Payment}
        not: [{role: link, name: Continue, link: "/shop"}]
      - step: Buy the cheapest mug
        moves:
          - do: tap
            target: {role: button, name: Buy, row: Plain mug, repeated: true}
        ends: Thank you
