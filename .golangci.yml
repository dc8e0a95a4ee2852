version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, misspell, nilerr, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions:
        - (*github.com/parkmux/parkmux/panes/vt.Terminal).Write # it never fails
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
