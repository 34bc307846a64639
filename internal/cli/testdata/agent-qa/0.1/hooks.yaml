hooks:
  - id: h_title
    name: Make a title
    runtime: node
    file: hooks/title.mjs
    deps: [hooks/words.json]
    timeout: 30s
  - id: h_clean
    name: Clean up
    runtime: bash
    file: hooks/clean.sh
    timeout: 30s
