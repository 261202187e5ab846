version: "2"

run:
  build-tags: [hosts, browser]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, gocritic, lll, misspell, nilerr, rowserrcheck, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Only these may look at the real process.
      - linters: [forbidigo]
        path: ^(cmd/|fixtures/|bench/|internal/release/|internal/config/env\.go|agent/example/)|_test\.go$
  settings:
    lll:
      line-length: 140
    gocritic:
      disable-all: true
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/internal/lint/rules.go
    forbidigo:
      forbid:
        - pattern: ^(os\.(Getenv|LookupEnv|Environ|Setenv|Getwd|UserHomeDir)|http\.DefaultClient)$
          msg: take it from config.Env, which main passes down
    depguard:
      rules:
        subjects:
          files: ["${base-path}/{search,memory,codemap,sessions}/**", "!$test"]
          deny:
            - { pkg: github.com/mark3labs/mcp-go, desc: a subject package knows nothing of MCP }
            - { pkg: smol/mcp, desc: a call runs one way }
            - { pkg: smol/tools, desc: a call runs one way }
        search:
          files: ["**", "!${base-path}/{search,tools,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/search, desc: only tools and commands call a subject package }]
        memory:
          files: ["**", "!${base-path}/{memory,tools,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/memory, desc: only tools and commands call a subject package }]
        codemap:
          files: ["**", "!${base-path}/{codemap,tools,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/codemap, desc: only tools and commands call a subject package }]
        sessions:
          files: ["**", "!${base-path}/{sessions,tools,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/sessions, desc: only tools and commands call a subject package }]
        tools:
          files: ["${base-path}/tools/**", "!$test"]
          deny:
            - { pkg: github.com/mark3labs/mcp-go, desc: the protocol belongs to package mcp }
        client:
          files: ["${base-path}/{agent,internal}/**", "!${base-path}/bench/**", "!${base-path}/agent/example/**", "!$test"]
          deny:
            - { pkg: smol/mcp, desc: the agent meets the server through an MCP client }
            - { pkg: smol/tools, desc: the agent meets the tools through an MCP client }
        server:
          files: ["**", "!${base-path}/{agent,cmd/smol-agent,fixtures,bench}/**", "!$test"]
          deny:
            - { pkg: smol/agent, desc: the server must start fast }
            - { pkg: charm.land, desc: the server must start fast }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [smol]
