import { posix } from 'node:path';
import { quote } from 'shell-quote';
import { unique } from '#common';
import { isRunner, scriptsOf } from '../commands/command-facts';
import { reach, type Reached } from '../commands/reach';
import { cached, type Files } from '../files';
import { isCheckNamed, isTestFile } from '../proof/test-files';

const MOST_PARTS = 20;

/**
 * The tests that a command runs one after another, each as a command of its own. Such a chain
 * stops at its first failure, which says nothing of the tests that follow.
 */
export async function partsOf(command: string, files: Files): Promise<string[]> {
  const reached = await reach([command], cached(files));
  const [make] = reached.filter(({ name }) => name === 'make');
  const parts = make ? targetsOf(make) : reached.filter(isTest).map(commandOf);
  return parts.length < 2 ? [] : unique(parts).slice(0, MOST_PARTS);
}

/** Without the goal, which is the whole. A target that is a file would only be built. */
function targetsOf({ cwd, args, targets }: Reached): string[] {
  if (cwd !== '.' || args.some((arg) => arg.startsWith('-'))) return [];
  return targets
    .filter((target) => /^[\w-]+$/.test(target) && !args.includes(target))
    .map((target) => `make ${target}`);
}

function isTest(each: Reached): boolean {
  if ([each.program, ...each.args].some((word) => word.includes('$'))) return false;
  return isRunner(each) || scriptsOf(each).some((path) => isTestFile(path) || isCheckNamed(path));
}

function commandOf({ cwd, program, args, isModule }: Reached): string {
  const words = [...(isModule ? ['python3', '-m'] : []), program, ...args];
  // A pattern is left for the shell to expand, as it was.
  const line = words.map((word) => (/^[\w./*=:-]+$/.test(word) ? word : quote([word]))).join(' ');
  return cwd === '.' ? line : `cd ${quote([posix.normalize(cwd)])} && ${line}`;
}
