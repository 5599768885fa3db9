version: "2"

run:
  build-tags: [bigquery, integrations, s3, spark, stepwise]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usetesting, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # Imports run one way. A folder of internal/ says what its packages may touch.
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
            - {pkg: github.com/onceload/onceload/internal/plan/bundle, desc: the compiler does no I/O}
            - {pkg: github.com/onceload/onceload/internal/author, desc: that works on the compiler's output}
            - {pkg: github.com/onceload/onceload/internal/input, desc: the compiler reads no files}
            - {pkg: github.com/onceload/onceload/internal/run, desc: the compiler needs no database}
        below-the-compiler:
          files: ["**/internal/plan/**", "**/internal/input/**", "**/internal/run/**"]
          deny:
            - {pkg: github.com/onceload/onceload/compiler, desc: the runner knows only the plan}
            - {pkg: github.com/onceload/onceload/internal/author, desc: the runner knows only the plan}
        below-the-runner:
          files: ["**/internal/plan/**", "**/internal/input/**"]
          deny:
            - {pkg: github.com/onceload/onceload/internal/run, desc: only internal/run works on a database}
        plan:
          files: ["**/internal/plan/**"]
          deny:
            - {pkg: github.com/onceload/onceload/internal/input, desc: the plan is all that compiler and runner share}
        shipped:
          files: ["**/cmd/**", "**/compiler/**", "**/internal/**", "!**/internal/testkit/**", "!**/tests/**", "!**/*_standin.go", "!$test"]
          deny:
            - {pkg: github.com/onceload/onceload/internal/testkit, desc: nothing shipped imports it}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
