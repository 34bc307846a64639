version: 1
browsers: 2
origins: [https://staging.example.com]
production: [https://example.com, com.example.shop]
hooks: {sandbox: bubblewrap, network: true, images: {node: "node:22"}}
playwright: true
grants:
  - targets: [https://staging.example.com, com.example.shop.debug]
    secrets: [PASSWORD]
    logins: [admin]
