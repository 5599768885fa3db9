version: "2"

run:
  build-tags: [s3]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usetesting, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # Imports run one way: the compiler knows nothing of databases or disks, and the runner only the manifest.
      rules:
        compiler:
          files: ["**/compiler/**", "!$test"]
          deny:
            - {pkg: os, desc: the compiler does no I/O}
            - {pkg: net$, desc: the compiler does no I/O}
            - {pkg: net/http, desc: the compiler does no I/O}
            - {pkg: database/sql, desc: the compiler needs no database}
            - {pkg: github.com/duckdb, desc: the compiler needs no cgo}
            - {pkg: github.com/pganalyze, desc: the compiler needs no cgo}
            - {pkg: github.com/onceload/onceload/internal/bundle, desc: that is the runner's side}
            - {pkg: github.com/onceload/onceload/internal/database, desc: that is the runner's side}
            - {pkg: github.com/onceload/onceload/internal/engine, desc: that is the runner's side}
            - {pkg: github.com/onceload/onceload/internal/landing, desc: that is the runner's side}
            - {pkg: github.com/onceload/onceload/internal/runner, desc: that is the runner's side}
            - {pkg: github.com/onceload/onceload/internal/sqlcheck, desc: the compiler needs no cgo}
        runner:
          files:
            - "**/internal/bundle/**"
            - "**/internal/database/**"
            - "**/internal/engine/**"
            - "**/internal/landing/**"
            - "**/internal/ledger/**"
            - "**/internal/manifest/**"
            - "**/internal/records/**"
            - "**/internal/runner/**"
            - "**/internal/status/**"
          deny:
            - {pkg: github.com/onceload/onceload/compiler, desc: the runner knows only the manifest}
            - {pkg: github.com/onceload/onceload/internal/project, desc: the runner knows only the manifest}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
