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
          files: ["**", "!${base-path}/{memory,tools,install,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/memory, desc: 'only tools, commands and the doctor call a subject package' }]
        codemap:
          files: ["**", "!${base-path}/{codemap,tools,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/codemap, desc: only tools and commands call a subject package }]
        sessions:
          files: ["**", "!${base-path}/{sessions,tools,install,cmd,bench}/**", "!$test"]
          deny: [{ pkg: smol/sessions, desc: 'only tools, commands and the doctor call a subject package' }]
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
        install:
          files: ["**", "!${base-path}/{install,cmd,bench}/**", "!$test"]
          deny:
            - { pkg: smol/install, desc: only commands install }
        fixtures:
          files: ["**", "!${base-path}/{fixtures,bench}/**", "!$test"]
          deny:
            - { pkg: smol/fixtures, desc: fixtures are not shipped }
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - { pkg: smol/agent, desc: internal is the bottom layer }

        # Inside sessions: transcript, then store, then ingest on one side and query, rank and quote on the other.
        sessions-parts:
          files: ["**", "!${base-path}/sessions/**", "!$test"]
          deny:
            - { pkg: smol/sessions/ingest, desc: call the facade in package sessions }
            - { pkg: smol/sessions/query, desc: call the facade in package sessions }
            - { pkg: smol/sessions/rank, desc: call the facade in package sessions }
            - { pkg: smol/sessions/store, desc: call the facade in package sessions }
        sql:
          files: ["**", "!${base-path}/{sessions/store,sessions/transcript,internal/sqlite,fixtures,bench}/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: the SQL of the archive is in sessions/store }
        sessions-readers:
          files: ["${base-path}/sessions/{transcript,query}/**", "!$test"]
          deny:
            - { pkg: smol/sessions/store, desc: readers and queries know nothing of the archive }
            - { pkg: smol/sessions/ingest, desc: readers and queries know nothing of the archive }
            - { pkg: smol/sessions/rank, desc: readers and queries know nothing of the archive }
        sessions-writing:
          files: ["${base-path}/sessions/{store,ingest}/**", "!$test"]
          deny:
            - { pkg: smol/sessions/query, desc: storing knows nothing of searching }
            - { pkg: smol/sessions/rank, desc: storing knows nothing of searching }
            - { pkg: smol/sessions/internal/quote, desc: storing knows nothing of searching }
        sessions-searching:
          files: ["${base-path}/sessions/{store,rank,internal}/**", "!$test"]
          deny:
            - { pkg: smol/sessions/ingest, desc: only the facade takes transcripts in }

        # Inside codemap: outline, then index, then searching on one side and the pages on the other.
        codemap-parts:
          files: ["**", "!${base-path}/codemap/**", "!$test"]
          deny:
            - { pkg: smol/codemap/find, desc: call the facade in package codemap }
            - { pkg: smol/codemap/index, desc: call the facade in package codemap }
            - { pkg: smol/codemap/pages, desc: call the facade in package codemap }
            - { pkg: smol/codemap/refs, desc: call the facade in package codemap }
        codemap-searching:
          files: ["${base-path}/codemap/{index,find,refs}/**", "!$test"]
          deny:
            - { pkg: smol/codemap/pages, desc: searching does not depend on the pages }
        codemap-pages:
          files: ["${base-path}/codemap/pages/**", "!$test"]
          deny:
            - { pkg: smol/codemap/find, desc: the pages do not depend on searching }
            - { pkg: smol/codemap/refs, desc: the pages do not depend on searching }

        # Inside agent: the fronts stand on the SDK, and only model knows the providers.
        fronts:
          files: ["${base-path}/agent/{tui,web,rpc}/**", "!$test"]
          deny:
            - { pkg: smol/agent/internal, desc: a front sends commands and draws events }
            - { pkg: smol/agent/history, desc: a front sends commands and draws events }
        providers:
          files: ["**", "!${base-path}/agent/model/**", "!$test"]
          deny:
            - { pkg: github.com/anthropics, desc: only agent/model knows the providers }
            - { pkg: github.com/openai, desc: only agent/model knows the providers }
            - { pkg: charm.land/catwalk, desc: only agent/model knows the providers }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [smol]
