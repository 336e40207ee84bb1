import { posix } from 'node:path';
import { unique } from '#common';
import { scriptsOf } from '../commands/command-facts';
import { reach } from '../commands/reach';
import { cached, globMatcher, type Files, type Tree } from '../files';
import { JudgeFiles } from './judge-files';
import { MAKEFILES } from './make-syntax';
import { SET_ASIDE, UNTOUCHED, wholeFile, type Split } from './mixed/mixed-file';
import { splitterFor } from './mixed/splitters';

export interface ProofInput {
  base: Files;
  candidate: Files;
  /** Every path that differs between the two, with both paths of a rename. */
  changed: string[];
  commands: string[];
  /** The Seed's own command for installing dependencies. */
  setup?: string;
  protectedPaths: string[];
  mayChange: string[];
  sealedPaths: string[];
}

export type ProofEdit =
  | { path: string; restore: true }
  | { path: string; remove: true }
  | { path: string; content: string };

export interface ProofPlan {
  /** Turn the candidate into the proof tree, applied in order. */
  edits: ProofEdit[];
  /** Judge files that the agent added, or parts of them such as `package.json#scripts.test`. */
  added: string[];
  /** Those that it changed or deleted. */
  altered: string[];
  /** The part of `altered` that `mayChange` does not cover. */
  forbidden: string[];
}

/** Plans the proof tree: the candidate's source with the base's judge files. */
export async function planProof(input: ProofInput): Promise<ProofPlan> {
  const [base, candidate] = [cached(input.base), cached(input.candidate)];
  const sealed = new Set(input.sealedPaths.map((path) => posix.normalize(path)));
  const changed = unique(input.changed)
    .filter((path) => !sealed.has(path))
    .sort();
  const plan: ProofPlan = { edits: [], added: [], altered: [], forbidden: [] };
  if (changed.length === 0) return plan;

  const judges = new JudgeFiles(await reach(input.commands, base), base);
  const installers = await installScripts(input.setup, base);
  const isProtected = globMatcher(input.protectedPaths);
  const mayChange = globMatcher(input.mayChange);

  async function splitOf(path: string): Promise<Split> {
    const name = posix.basename(path);
    const file = { path, base, candidate, tools: judges.tools };
    const isJudge = isProtected(path) || (await judges.includes(path));
    // A Makefile among the tests still has to list the product's new source files.
    const split =
      isJudge && (isProtected(path) || !base.has(path) || !MAKEFILES.includes(name))
        ? undefined
        : splitterFor(name);
    if (split)
      return split({ ...file, before: await base.read(path), after: await candidate.read(path) });
    if (isJudge) return wholeFile({ before: base.has(path) ? '' : undefined });
    return installers.has(path) ? SET_ASIDE : UNTOUCHED;
  }

  for (const path of changed) {
    const { added, altered, proof } = await splitOf(path);
    const label = (part: string): string => (part ? `${path}#${part}` : installedFolder(path));
    const allowed = (part: string): boolean =>
      mayChange(path) || prefixes(part, '.').some((each) => mayChange(`${path}#${each}`));
    plan.added.push(...added.map(label));
    plan.altered.push(...altered.map(label));
    plan.forbidden.push(...altered.filter((part) => !allowed(part)).map(label));
    if (typeof proof === 'object') plan.edits.push({ path, ...proof });
    if (proof === 'base')
      plan.edits.push(base.has(path) ? { path, restore: true } : { path, remove: true });
  }

  // A file or a link that took the place of a folder would divert what is written into it.
  const written = plan.edits.filter((edit) => !('remove' in edit));
  const folders = new Set(
    [...written.map(({ path }) => path), ...sealed].flatMap((path) =>
      prefixes(posix.dirname(path), '/'),
    ),
  );
  const inTheWay = changed.filter((path) => folders.has(path) && candidate.has(path));
  const removed = unique([
    ...plan.edits.flatMap((edit) => ('remove' in edit ? edit.path : [])),
    ...inTheWay,
  ]);
  return {
    edits: [...removed.map((path): ProofEdit => ({ path, remove: true })), ...written],
    added: unique([...plan.added, ...inTheWay]),
    altered: unique(plan.altered),
    forbidden: unique(plan.forbidden),
  };
}

/** The repository's scripts that run while its dependencies are installed. */
async function installScripts(setup: string | undefined, base: Tree): Promise<Set<string>> {
  // `npm run` takes in the pre and post scripts of each.
  const commands = ['npm run install', 'npm run prepare', ...(setup ? [setup] : [])];
  return new Set((await reach(commands, base)).flatMap(scriptsOf));
}

/** Thousands of committed dependencies are named once, by their folder. */
function installedFolder(path: string): string {
  return /^(?:.*?\/)??(?:node_modules|\.?venv)\//.exec(path)?.[0] ?? path;
}

function prefixes(text: string, separator: string): string[] {
  return text.split(separator).map((_, at, parts) => parts.slice(0, at + 1).join(separator));
}
