registry:
  targets:
    shop:
      appPackage: dev.tapfarm.demo
      bundleId: dev.tapfarm.demo
      url: "example:shop"
