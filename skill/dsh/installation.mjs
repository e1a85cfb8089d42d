// Where this copy's scripts and its Python are. It is a clone, a package made from one, or an installed skill.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const skillFolder = fileURLToPath(new URL('..', import.meta.url))
export const base = join(skillFolder, existsSync(join(skillFolder, 'scripts')) ? '.' : '..')

// The same choice as scripts/_start.py makes, with no need of a Python to make it.
export function command() {
  const recorded = join(base, 'scripts/python-path.txt')
  const ofClone = join(base, '.venv', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python')
  const python = existsSync(recorded) ? readFileSync(recorded, 'utf8') : ofClone
  return existsSync(python) ? [python, '-E', '-P', '-m', 'chromesearch'] : ['chromesearch']
}
