// Lists SKILL.md among DSH's skills, wherever this package is installed.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { base, skillFolder } from './installation.mjs'

export const name = 'skill-chromesearch'
export const inject = ['skills']

export function apply(ctx) {
  const [, heading, content] = readFileSync(join(skillFolder, 'SKILL.md'), 'utf8').match(/^---(.+?)^---\s*(.+)/ms)
  const field = (key) => heading.match(new RegExp(`^${key}: (.+)`, 'm'))[1]
  const resourceBase = { kind: 'directory', path: base }
  ctx.skills.register({ name: field('name'), description: field('description'), content, source: 'bundled', resourceBase })
}
