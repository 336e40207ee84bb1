import { posix } from 'node:path';
import { outputLines } from '../lines';
import { parseTestReport } from '../reports/parse-test-report';
import { INSTALLED, programsOf } from './command-facts';
import { invocations, type Invocation } from './invocations';

const PYTHON_TOOLS = 'pytest|nose2|tox|nox|coverage|mypy|ruff|flake8|pylint|black|pyright|pip';
const NOT_FOUND = [
  /^\S+: (?:(?:line )?\d+: )?(?:exec: )?([^\s:]+): (?:command )?not found$/i,
  /^\S+: line \d+: (\S+): No such file or directory$/,
  /^(?:\S*\/)?(?:env|xargs|timeout|nice|nohup): (?:failed to run command )?['‘]?([^\s'’]+)['’]?: No such file or directory$/,
  /^g?make(?:\[\d+\])?: ([^\s:]+): No such file or directory$/,
  new RegExp(`^(?:\\S+: )?No module named '?(${PYTHON_TOOLS})'?$`),
  /^error: Failed to spawn: `(\S+)`$/,
  /^error: no such (?:sub)?command: `(\S+)`$/,
  /^npm (?:error|ERR!) npx canceled due to missing packages[^[]*\["(@?[^@"]+)/,
  /^\[ERROR\] Plugin [\w.-]+:([\w.-]+):\S+ or one of its dependencies could not be resolved/,
];
const NPM_CANNOT_FETCH =
  /^npm (?:error|ERR!) code (ENOTFOUND|EAI_AGAIN|ENOTCACHED|ECONNREFUSED|ENETUNREACH|E404)$/;

/** The program from outside the repository that a command could not find, if that is its trouble. */
export function missingProgram(
  command: string,
  exitCode: number | null,
  output: string,
): string | undefined {
  const started = invocations(command);
  const lines = outputLines(output);
  const names = new Set(lines.flatMap(notFound));
  if (lines.some((line) => NPM_CANNOT_FETCH.test(line))) {
    const fetched = started.find(({ wrappers }) => wrappers.some((each) => /^np[mx]$/.test(each)));
    const asked = /\brequest to \S+\/([\w.-]+) failed/.exec(lines.join('\n'))?.[1];
    const name = fetched?.name ?? asked;
    if (name) names.add(name);
  }
  if (names.size === 0) return undefined;

  // Tests that ran may quote such a message, or probe for a program that they can do without.
  const stopped = exitCode === 127 || (exitCode !== 0 && !parseTestReport(output));
  return [...names].find((name) => {
    const at = started.findIndex((each) => each.name === name || programsOf(each).includes(name));
    const own = started[at];
    if (!own) return stopped;
    if (own.next === '||' && isAlternative(started[at + 1], names)) return false;
    // A pipeline takes the status of its last program, so this one's loss can end in 0.
    return exitCode !== 0 || own.next === '|';
  });
}

function notFound(line: string): string[] {
  const name = NOT_FOUND.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
  if (name === undefined) return [];
  if (name.startsWith('@')) return [name];
  if (INSTALLED.test(name) || /^\/(usr|opt|s?bin)\//.test(name)) {
    return name.includes('bin/') ? [posix.basename(name)] : [];
  }
  // Bash words a missing input file as it does a missing path, but never a missing bare name.
  const isFile =
    /: line \d+: \S+: No such file/.test(line) || /\.(sh|py|js|mk)$|^[Mm]akefile$/.test(name);
  return name.includes('/') || isFile ? [] : [name];
}

function isAlternative(invocation: Invocation | undefined, missing: Set<string>): boolean {
  const programs = invocation ? programsOf(invocation) : [];
  return programs.length > 0 && !programs.some((program) => missing.has(program));
}
