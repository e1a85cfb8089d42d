// Answers DSH's own web_search and web_fetch with chromesearch. `install-skill` writes the patch that loads it.
import { execFile } from 'node:child_process'

export const name = 'web-chromesearch'
export const inject = ['web']

// DSH allows a search 60 s and a fetch 30 s.
const SEARCH_MS = 50000
const FETCH_MS = 25000
const FETCH_CHARS = 40000

export function apply(ctx, { command: [program, ...prefix] }) {
  // DSH filters the environment of its own children, but not of a plugin's.
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !/KEY|PASSWORD|SECRET|TOKEN/i.test(key)))

  // Every exit prints JSON, so the exit code adds nothing.
  const run = (verb, flags, subject, signal) =>
    new Promise((resolve, reject) => {
      const args = [...prefix, verb, '--json', '--verify', ...flags.map(String), '--', subject]
      execFile(program, args, { env, signal, maxBuffer: 1 << 24 }, (failure, stdout) => {
        try {
          resolve(JSON.parse(stdout))
        } catch (unreadable) {
          reject(failure ?? unreadable)
        }
      })
    })
  const thrown = (outcome) => new Error(`chromesearch ${outcome.status} (${outcome.reason}): ${outcome.message}`)
  const provider = { id: 'chromesearch', available: () => true }

  ctx.web.registerSearchProvider({
    ...provider,
    async search({ query, maxResults }, signal) {
      // The default count needs no second page.
      const count = maxResults > 8 ? ['--max', Math.min(maxResults, 20)] : []
      const outcome = await run('search', ['--deadline', SEARCH_MS, ...count], query, signal)
      if (outcome.status === 'no_results') return { sources: [], truncated: false }
      if (outcome.status !== 'ok') throw thrown(outcome)
      const sources = outcome.results
        .slice(0, maxResults)
        .map(({ url, title, snippet, date }) => ({ url, title, snippet, ...(date && { publishedAt: date }) }))
      return { sources, truncated: false, ...(outcome.aiOverview && { content: outcome.aiOverview.text }) }
    },
  })

  ctx.web.registerFetchProvider({
    ...provider,
    async fetch({ url }, signal) {
      const outcome = await run('fetch', ['--deadline', FETCH_MS, '--max-chars', FETCH_CHARS], url, signal)
      if (outcome.status !== 'ok' && outcome.reason !== 'http_error') throw thrown(outcome)
      const content = [outcome.text ?? outcome.message, ...(outcome.notes ?? [])].join('\n\n')
      return { url: outcome.finalUrl, statusCode: outcome.httpStatus, body: { kind: 'text', content }, truncated: !!outcome.truncated }
    },
  })
}
