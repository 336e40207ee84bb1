import { posix } from 'node:path';
import { isRecord } from '#common';
import { parseJson, repoPath, type Tree } from '../files';
import { makeGoals, MAKEFILES } from '../proof/make-syntax';
import { scriptsOf } from './command-facts';
import { invocations, operands, optionValues, SHELLS, type Invocation } from './invocations';

export interface Reached extends Invocation {
  /** The shell scripts of the repository that lead to it. */
  via: string[];
  /** It is sure to run when the command passes, and its output reaches the check's. */
  direct: boolean;
  /** Another program may read its output. */
  captured: boolean;
  /** For `make`: the targets that it visits, as paths. */
  targets: string[];
}

interface Lead {
  lines: string[];
  cwd: string;
  script?: string;
  targets?: string[];
}

const MOST_INVOCATIONS = 2000;
const FOLDER_OPTIONS = ['--prefix', '-C', '--cwd', '--dir', '--directory', '-w', '--workspace'];
const INDIRECT = /[|>`]|\$\(|(^|[\s;&(])(if|case|while|for|!)\s|[^&]&(\s|$)/;
const CAPTURING = /(?<!\|)\|(?!\|)|>(?! ?\/dev\/null|&)|`|\$\(/;

/** Everything that some commands start, followed through package scripts, make and shell scripts. */
export async function reach(commands: string[], tree: Tree): Promise<Reached[]> {
  const reached: Reached[] = [];
  const seen = new Set<string>();

  async function follow(
    line: string,
    cwd: string,
    via: string[],
    outer: Pick<Reached, 'direct' | 'captured'>,
  ): Promise<void> {
    const key = [cwd, line, ...via.slice(0, 1)].join('\0');
    if (seen.has(key) || reached.length > MOST_INVOCATIONS) return;
    seen.add(key);
    const direct = outer.direct && !INDIRECT.test(line.replaceAll('2>&1', ''));
    const captured = outer.captured || CAPTURING.test(line);
    for (const invocation of invocations(line, cwd)) {
      const lead = await leadOf(invocation, tree);
      reached.push({ ...invocation, via, direct, captured, targets: lead?.targets ?? [] });
      if (!lead) continue;
      const inner = lead.script ? [...via, lead.script] : via;
      for (const next of lead.lines) await follow(next, lead.cwd, inner, { direct, captured });
    }
  }

  for (const command of commands) await follow(command, '.', [], { direct: true, captured: false });
  return reached;
}

function leadOf(invocation: Invocation, tree: Tree): Promise<Lead | undefined> {
  const { name } = invocation;
  if (['npm', 'pnpm', 'yarn', 'run-s', 'run-p', 'npm-run-all'].includes(name)) {
    return packageScripts(invocation, tree);
  }
  return /^g?make$/.test(name) ? makeRecipes(invocation, tree) : shellScript(invocation, tree);
}

function folderOf({ cwd, args }: Invocation): string {
  return repoPath(cwd, optionValues(args, FOLDER_OPTIONS)[0] ?? '.') ?? cwd;
}

async function packageScripts(invocation: Invocation, tree: Tree): Promise<Lead> {
  const { name, args } = invocation;
  let cwd = folderOf(invocation);
  while (!tree.has(posix.join(cwd, 'package.json')) && cwd !== posix.dirname(cwd)) {
    cwd = posix.dirname(cwd);
  }
  const manifest = parseJson(await tree.read(posix.join(cwd, 'package.json')));
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  const [first = '', ...rest] = operands(args, FOLDER_OPTIONS);
  const asked = /^run(-script)?$/.test(first) ? rest[0] : first === 't' ? 'test' : first;
  const names = name.includes('run') ? [first, ...rest] : [asked ?? ''];
  const extra = args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
  const line = (key: string, tail: string[] = []): string[] => {
    const script = scripts[key];
    return typeof script === 'string' ? [[script, ...tail].join(' ')] : [];
  };
  const lines = names.flatMap((key) => [
    ...line(`pre${key}`),
    ...line(key, extra),
    ...line(`post${key}`),
  ]);
  // yarn and pnpm run an installed program when no script has its name.
  return {
    cwd,
    lines: lines.length === 0 && /^(yarn|pnpm)$/.test(name) ? [args.join(' ')] : lines,
  };
}

async function makeRecipes(invocation: Invocation, tree: Tree): Promise<Lead> {
  const cwd = folderOf(invocation);
  const names = [...optionValues(invocation.args, ['-f', '--file']), ...MAKEFILES];
  const path = names.map((name) => posix.join(cwd, name)).find((each) => tree.has(each));
  let source = (await tree.read(path ?? '')) ?? '';
  for (const [, included = ''] of [...source.matchAll(/^-?include +(\S+)/gm)]) {
    source += `\n${(await tree.read(posix.join(cwd, included))) ?? ''}`;
  }
  const goals = operands(invocation.args, [...FOLDER_OPTIONS, '-f', '--file']).filter(
    (goal) => !/=|^\d+$/.test(goal),
  );
  const { targets, recipes } = makeGoals(source, goals);
  return { cwd, lines: recipes, targets: targets.map((target) => posix.join(cwd, target)) };
}

async function shellScript(invocation: Invocation, tree: Tree): Promise<Lead | undefined> {
  const [script] = scriptsOf(invocation);
  if (script === undefined || /\.(?!(ba)?sh$)\w+$/.test(script)) return undefined;
  const source = await tree.read(script);
  if (source === undefined) return undefined;
  const isShell = SHELLS.has(invocation.name) || script.endsWith('sh') || /^#!.*sh\b/.test(source);
  if (!isShell) return undefined;
  const folder = posix.relative(invocation.cwd, posix.dirname(script)) || '.';
  const located = source.replace(/\$\(dirname "?\$(0|\{BASH_SOURCE\[0\]\})"?\)/g, () => folder);
  return { cwd: invocation.cwd, lines: [located], script };
}
