version: "2"

run:
  build-tags: [device, full]
  allow-parallel-runners: true

formatters:
  enable: [gofmt]

linters:
  enable: [bodyclose, depguard, errorlint, gocognit, misspell, nilerr, noctx, unconvert, unparam, usetesting]
  settings:
    gocognit:
      min-complexity: 30
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # Imports point one way:
    # cmd -> {farm, dashboard, mcp, daemon} -> ops -> {explore, history} -> runner -> {planner, appium, web, devices} -> screen
    # internal/base is plumbing that any layer may use.
    depguard:
      rules:
        screen:
          files: ["**/planner/screen/**", "!$test"]
          allow: [$gostd]
        base:
          files: ["**/internal/base/**", "**/internal/result/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/internal/base, tapfarm/planner/screen]
          deny: [{pkg: tapfarm/, desc: plumbing imports no layer}]
        api:
          files: ["**/farm/api/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/internal/result, tapfarm/planner/screen]
          deny: [{pkg: tapfarm/, desc: farm/api is a leaf}]
        planner:
          files: ["${config-path}/planner/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/planner, tapfarm/internal/base]
          deny: [{pkg: tapfarm/, desc: the planner knows no driver and no runner}]
        appium:
          files: ["${config-path}/appium/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/appium, tapfarm/planner/screen, tapfarm/internal/base]
          deny: [{pkg: tapfarm/, desc: drivers import only screen}]
        web:
          files: ["${config-path}/web/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/web, tapfarm/planner/screen, tapfarm/internal/base]
          deny: [{pkg: tapfarm/, desc: drivers import only screen}]
        devices:
          files: ["${config-path}/devices/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/devices, tapfarm/planner/screen, tapfarm/internal/base]
          deny: [{pkg: tapfarm/, desc: drivers import only screen}]
        runner:
          files: ["**/internal/runner/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: tapfarm/internal/explore, desc: above the runner}
            - {pkg: tapfarm/internal/history, desc: above the runner}
        below-ops:
          files: ["${config-path}/internal/**", "!**/internal/{ops,dashboard,mcp,daemon,chat,testrig}/**", "!$test"]
          list-mode: lax
          deny: [{pkg: tapfarm/internal/ops, desc: only the front ends call ops}]
        below-front-ends:
          files: ["${config-path}/internal/**", "!**/internal/{dashboard,mcp,daemon,testrig}/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/farm/api]
          deny:
            - {pkg: tapfarm/farm, desc: a front end}
            - {pkg: tapfarm/internal/dashboard, desc: a front end}
            - {pkg: tapfarm/internal/mcp, desc: a front end}
            - {pkg: tapfarm/internal/daemon, desc: a front end}
        product:
          files: ["!**/simphone/**", "!**/internal/testrig/**", "!**/bench/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: tapfarm/internal/simphone, desc: the product does not know the simulated handset}
            - {pkg: tapfarm/internal/testrig, desc: for tests and benchmarks only}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [noctx, gocognit, unparam]}
