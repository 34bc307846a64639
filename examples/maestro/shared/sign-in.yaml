appId: dev.tapfarm.demo
env:
  PASSWORD: ${PASSWORD || "correct-horse"}
---
- tapOn:
    id: email
# The second text is added to the first.
- inputText: ${USER}
- inputText: "@example.orgg"
- eraseText: 4
- inputText: com
- tapOn:
    id: password
- inputText: ${PASSWORD}
- tapOn: sign IN
- assertVisible: Hello, .*
