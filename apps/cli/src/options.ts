import { type Command, InvalidArgumentError, Option } from 'commander';
import { Refusal } from '#common';

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

function nonBlank(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('It is empty.');
}

const ID_SHAPES: Record<string, [RegExp, string]> = {
  run: [/^run_[0-9a-f]{16}$/, '`proofloop status` lists the runs.'],
  artifact: [/^[0-9a-f]{8,64}$/, 'Give at least the first 8 digits of its id.'],
};

/** An id that can name nothing is refused before a stack is started to look for it. */
export function checkIds(_program: Command, command: Command): void {
  command.registeredArguments.forEach((argument, i) => {
    const [noun, id] = [argument.name(), command.args[i]];
    const [shape, advice] = ID_SHAPES[noun] ?? [];
    if (id !== undefined && shape?.test(id) === false)
      throw new Refusal('not-found', `There is no ${noun} "${id}". ${advice ?? ''}`);
  });
}

const WEEK_SECONDS = 7 * 24 * 3600;

export function withJson(command: Command): Command {
  return command.option('--json', 'print JSON alone on standard output');
}

export function withReportOptions(command: Command): Command {
  return withJson(command)
    .addOption(
      new Option('--require <outcome>', 'exit 3 for a pass that rests on review').choices([
        'verified',
      ]),
    )
    .option('--markdown <file>', 'also write the report as Markdown')
    .option('--junit <file>', 'also write the report as JUnit XML');
}

/** For every command that runs checks. */
export function withCheckOptions(command: Command): Command {
  return command
    .option('--repo <dir>', 'the git repository', '.')
    .option('--sealed <dir>', 'a folder laid over the tree only while checks run')
    .option(
      '--repeats <n>',
      'runs of a quick check, to see whether it flips (default: 2)',
      wholeNumber(1, 50),
    )
    .option('--no-sandbox', 'run without isolation, so that checks are not sealed')
    .option(
      '--agent <name>',
      'claude, codex, builtin, gemini, opencode, copilot, or your own profile',
      nonBlank,
    )
    .addOption(
      new Option('--agent-auth <mode>', "own: use the agent's own login instead of a key").choices([
        'proxy',
        'own',
      ]),
    );
}

export function withReviewOptions(command: Command): Command {
  return command
    .option('--no-review', 'let no model write checks or review the work')
    .addOption(
      new Option('--consensus <mode>', 'call consensus even if nothing else does')
        .choices(['vote', 'deliberation'])
        .conflicts('review'),
    );
}

export function withWorkOptions(command: Command): Command {
  const seconds = wholeNumber(1, WEEK_SECONDS);
  return command
    .addOption(
      new Option(
        '--agent-command <cmd>',
        'any program as the agent; the prompt is on its standard input',
      )
        .argParser(nonBlank)
        .conflicts('agent'),
    )
    .option(
      '--agent-mount <path>',
      'show a host path to --agent-command, read-only (repeatable)',
      (path: string, paths: string[] | undefined) => [...(paths ?? []), path],
    )
    .option('--model <name>', "the workers' model", nonBlank)
    .option('--workers <n>', 'agents at once (default: 4)', wholeNumber(1, 256))
    .option('--retries <n>', 'retries for each criterion (default: 2)', wholeNumber(0, 50))
    .option('--stall-seconds <n>', 'end an agent that is silent this long (default: 900)', seconds)
    .option('--attempt-seconds <n>', 'end an attempt after this long (default: 7200)', seconds);
}
