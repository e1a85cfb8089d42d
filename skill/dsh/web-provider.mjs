// Answers DSH's own web_search and web_fetch with chromesearch.
import { execFile } from 'node:child_process'
import { base, command } from './installation.mjs'

export const name = 'web-chromesearch'
export const inject = ['web']

// DSH allows a search 60 s and a fetch 30 s.
const SEARCH_MS = 50000
const FETCH_MS = 25000
const FETCH_CHARS = 40000
const ISO_DATE = /^\d{4}-\d\d-\d\d$/
const NOT_INSTALLED = 'chromesearch is not installed. In its clone run `make setup`, or `uv tool install .`'

export function apply(ctx, config) {
  // DSH filters the environment of its own children, but not of a plugin's.
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !/KEY|PASSWORD|SECRET|TOKEN/i.test(key)))

  // Every exit prints JSON, so the exit code adds nothing.
  const run = (verb, flags, subject, signal) =>
    new Promise((resolve, reject) => {
      const [program, ...prefix] = config?.command ?? command()
      const args = [...prefix, verb, '--json', '--verify', ...flags.map(String), '--', subject]
      // Windows looks for a program in the working folder first, and DSH's may be anyone's.
      const options = { cwd: base, env, signal, maxBuffer: 1 << 24, windowsHide: true }
      execFile(program, args, options, (failure, stdout) => {
        try {
          resolve(JSON.parse(stdout))
        } catch (unreadable) {
          reject(failure?.code === 'ENOENT' ? new Error(NOT_INSTALLED) : (failure ?? unreadable))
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
      const hits = outcome.results.slice(0, maxResults)
      const content = paragraphs(...beyondSources(outcome, hits), ...notesOf(outcome))
      return { sources: hits.filter(isResolved).map(sourceOf), truncated: false, ...(content && { content }) }
    },
  })

  ctx.web.registerFetchProvider({
    ...provider,
    async fetch({ url }, signal) {
      const outcome = await run('fetch', ['--deadline', FETCH_MS, '--max-chars', FETCH_CHARS], url, signal)
      if (outcome.status !== 'ok' && outcome.reason !== 'http_error') throw thrown(outcome)
      // What is missing comes first, since DSH shortens a long result from its middle and its end.
      const content = paragraphs(
        outcome.complete === false && `Incomplete: ${outcome.missing.join(', ')}.`,
        ...notesOf(outcome),
        outcome.text || outcome.message,
        outcome.file && `Saved as ${outcome.file}`,
        outcome.nextPage && `Next page: ${outcome.nextPage}`,
      )
      const body = { kind: 'text', content }
      return { url: outcome.finalUrl, statusCode: outcome.httpStatus, body, truncated: !!outcome.truncated }
    },
  })
}

const paragraphs = (...parts) => parts.filter(Boolean).join('\n\n')
const notesOf = (outcome) => (outcome.notes ?? []).map((note) => `Note: ${note}`)
const list = (heading, items) => items.length > 0 && [heading, ...items.map((item) => `- ${item}`)].join('\n')
const dated = ({ date, snippet }) => [date, snippet].filter(Boolean).join(' · ')

// An unresolved link is still Google's own, so it is no source to cite.
const isResolved = (link) => link.url && !link.unresolved

// An age, such as "3 days ago", is no date to DSH.
const sourceOf = (hit) => ({
  url: hit.url,
  title: hit.title,
  ...(ISO_DATE.test(hit.date) ? { snippet: hit.snippet, publishedAt: hit.date } : { snippet: dated(hit) }),
})

function beyondSources({ correctedQuery, answer, aiOverview }, hits) {
  const cited = (aiOverview?.references ?? []).map((one) => (isResolved(one) ? `${one.title}: ${one.url}` : one.title))
  const unaddressed = hits.filter((hit) => !isResolved(hit)).map((hit) => [hit.title, hit.site, dated(hit)])
  return [
    correctedQuery && `Searched instead for: ${correctedQuery}`,
    answer && paragraphs(answer.text, isResolved(answer) && `From ${answer.url}`),
    aiOverview?.text && `Google's AI Overview, which is generated:\n${aiOverview.text}`,
    list("The overview's sources:", cited),
    list('Results whose addresses are not known:', unaddressed.map((parts) => parts.filter(Boolean).join(' · '))),
  ]
}
