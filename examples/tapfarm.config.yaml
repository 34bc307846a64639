workspace:
  testMatch: ["tests/**/*.yaml"]

registry:
  targets:
    # With a phone that has the app, tests run there; without one, in a phone-sized browser.
    shop:
      appPackage: dev.tapfarm.demo
      bundleId: dev.tapfarm.demo
      url: "example:shop"
