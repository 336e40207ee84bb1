import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readAdminToken } from '#stack';
import type { Finished, TestStack } from './cli';
import { git, makeRepo, tempDir, writeFiles } from './temp';

/** An agent that does what `fileCriteria` ask. */
export const WRITES_ITS_FILE = 'echo done > "$PROOFLOOP_CRITERION.txt"';

export function fileCriterion(id: string, more: object = {}) {
  const verify_command = `grep -qx done ${id}.txt`;
  return { id, description: `${id}.txt says done`, verify_command, ...more };
}

export function seedOf(...acceptance_criteria: object[]) {
  return { goal: 'Finish the files', acceptance_criteria };
}

export function smallRepo(files: Record<string, string> = {}) {
  return makeRepo({ 'README.md': 'A project\n', ...files });
}

/** The report of a command that ended so. Anything else fails with all that it printed. */
export function reportOf(finished: Finished, outcome = 'verified', code = 0) {
  if (finished.code !== code || finished.json.outcome !== outcome) {
    const { stdout, stderr } = finished;
    throw new Error(`Expected ${outcome} (${code}), got ${finished.code}:\n${stderr}\n${stdout}`);
  }
  return finished.json;
}

export function filesOn(repo: string, branch: string) {
  return git(repo, 'ls-tree', '-r', '--name-only', branch).split('\n');
}

export function attemptResults(criterion: { history: { result: string }[] }) {
  return criterion.history.map(({ result }) => result);
}

export async function until<T>(what: string, look: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 150_000; Date.now() < deadline; await sleep(100)) {
    const seen = await look();
    if (seen) return seen;
  }
  throw new Error(`It never happened that ${what}.`);
}

/** Holds agents back until the test lets them go on. */
export function gate() {
  const dir = tempDir();
  return {
    flags: ['--agent-mount', dir],
    isOpen: `[ -e ${dir}/open ]`,
    wait: `until [ -e ${dir}/open ]; do sleep 0.2; done`,
    open: () => writeFiles(dir, { open: '' }),
  };
}

/** A long sleep under a name that no other process has. */
export function sleeper() {
  const name = `sleeper-${randomBytes(6).toString('hex')}`;
  const isMine = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(`${name}\0`);
    } catch {
      return false;
    }
  };
  return {
    command: `(exec -a ${name} sleep 999)`,
    count: () => readdirSync('/proc').filter(isMine).length,
  };
}

export function workspacesIn(work: string) {
  return readdirSync(work)
    .map((service) => join(work, service, 'workspaces'))
    .flatMap((dir) => (existsSync(dir) ? readdirSync(dir).map((name) => join(dir, name)) : []));
}

export interface Call {
  method?: string;
  /** Sent as it is if it is a string or a Buffer, and otherwise as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** The admin token, unless it is given. */
  token?: string | null;
}

export async function call(stack: TestStack, path: string, options: Call = {}) {
  const { body, token = readAdminToken(stack.home), method = body ? 'POST' : 'GET' } = options;
  const isBytes = Buffer.isBuffer(body);
  const response = await fetch(stack.url + path, {
    method,
    body: isBytes ? new Uint8Array(body) : typeof body === 'string' ? body : JSON.stringify(body),
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && {
        'content-type': isBytes ? 'application/octet-stream' : 'application/json',
      }),
      ...options.headers,
    },
  });
  const text = await response.text();
  const type = response.headers.get('content-type') ?? '';
  const json = type.includes('json') ? JSON.parse(text) : undefined;
  return { status: response.status, headers: response.headers, type, text, json };
}

export function untilPhases(stack: TestStack, run: string, phases: string[]) {
  return until(`the criteria were ${phases.join(', ')}`, async () => {
    const { json } = await call(stack, `/v1/runs/${run}`);
    if (json.outcome) throw new Error(`The run ended as ${json.outcome}: ${json.reason}`);
    return json.criteria.every(({ phase }, i) => phase === phases[i]);
  });
}
