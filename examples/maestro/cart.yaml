appId: dev.tapfarm.demo
name: Fill and empty the cart
tags: [smoke]
env:
  USER: ada
onFlowStart:
  - launchApp
  - runScript: shared/page.js
onFlowComplete:
  - takeScreenshot: the end
---
- runFlow: shared/sign-in.yaml
# A text must match whole.
- assertNotVisible: Hello
- copyTextFrom:
    text: .* Mug
    index: 0
- tapOn:
    text: Add
    index: 1
- tapOn:
    id: ${output.tabs.cart}
- assertVisible: ${maestro.copiedText}
- repeat:
    times: 2
    commands:
      - tapOn: Increase quantity
- assertVisible: 'Total: \$36\.00'
- evalScript: ${output.taps = 0}
- repeat:
    while:
      true: ${output.taps < 2}
    commands:
      - tapOn:
          text: Decrease quantity
          enabled: true
      - evalScript: ${output.taps++}
- assertVisible: 'Total: $12.00'
- retry:
    maxRetries: 1
    commands:
      - tapOn: Remove
      - runFlow:
          when:
            visible: Remove this item?
          commands:
            - tapOn: Yes, remove
- extendedWaitUntil:
    visible: Your cart is empty
    timeout: 10000
