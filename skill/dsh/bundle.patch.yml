# Makes chromesearch answer DSH's own web_search and web_fetch, and adds its skill.
- id: web
  config: {searchProvider: chromesearch, fetchProvider: chromesearch}
# The web UI turns this row off, and DSH 0.1's presets have no web_fetch of their own.
- id: tool-web
  disabled: false
  config: {fetch: true, searchTimeoutMs: 60000}
- insert:
    - id: web-chromesearch
      name: dsh-chromesearch/web-provider
    - id: skill-chromesearch
      name: dsh-chromesearch/skill
