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
    # cli -> {farm, dashboard, mcp} -> ops -> explore -> run -> {step, drivers, project, results} -> {planner, appium, web, devices} -> screen
    # internal/base is plumbing that any layer may use.
    depguard:
      rules:
        screen:
          files: ["**/planner/screen/**", "!$test"]
          allow: [$gostd]
        base:
          files: ["**/internal/base/**", "**/internal/results/result/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/internal/base, tapfarm/planner/screen]
          deny: [{pkg: tapfarm/, desc: plumbing imports no layer}]
        api:
          files: ["**/farm/api/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/internal/results/result, tapfarm/planner/screen]
          deny: [{pkg: tapfarm/, desc: farm/api is a leaf}]
        planner:
          files: ["${config-path}/planner/**", "!${config-path}/planner/bench/**", "!$test"]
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
        step:
          files: ["${config-path}/internal/step/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/internal/step, tapfarm/planner, tapfarm/internal/results/result, tapfarm/internal/secrets, tapfarm/internal/base]
          deny: [{pkg: tapfarm/, desc: a step knows a driver only as a screen.Driver}]
        below-run:
          files: ["${config-path}/internal/{drivers,project,results,secrets}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: tapfarm/internal/run, desc: a run is built on this package}
            - {pkg: tapfarm/internal/step, desc: only a run takes steps}
        below-explore:
          files: ["${config-path}/internal/{run,drivers,project,results,secrets}/**", "!$test"]
          list-mode: lax
          deny: [{pkg: tapfarm/internal/explore, desc: an exploration is built on a run}]
        explore-parts:
          files: ["${config-path}/internal/explore/*/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: tapfarm/internal/run$, desc: only the explorer itself holds a session}
            - {pkg: tapfarm/internal/drivers, desc: only the explorer itself holds a session}
        below-ops:
          files: ["${config-path}/internal/{explore,run,drivers,project,results,secrets}/**", "!$test"]
          list-mode: lax
          deny: [{pkg: tapfarm/internal/ops, desc: only the front ends call ops}]
        below-front-ends:
          files: ["${config-path}/internal/{ops,explore,run,drivers,project,results,secrets}/**", "!$test"]
          list-mode: lax
          allow: [tapfarm/farm/api]
          deny:
            - {pkg: tapfarm/farm, desc: a front end}
            - {pkg: tapfarm/internal/dashboard, desc: a front end}
            - {pkg: tapfarm/internal/mcp, desc: a front end}
        below-cli:
          files: ["!**/internal/cli/**", "!**/cmd/**", "!$test"]
          list-mode: lax
          deny: [{pkg: tapfarm/internal/cli, desc: only main calls the command line}]
        product:
          files: ["!**/cmd/simphone/**", "!**/internal/testkit/**", "!**/bench/**", "!$test"]
          list-mode: lax
          deny: [{pkg: tapfarm/internal/testkit, desc: for tests and benchmarks only}]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [noctx, gocognit, unparam]}
