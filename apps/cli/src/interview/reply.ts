import { answerText } from '#contracts';

export type Reply =
  | { kind: 'answer'; text: string; picked: boolean }
  | { kind: 'later' | 'done' | 'force' | 'help' | 'blank' }
  | { kind: 'mistake'; problem: string };

const COMMANDS = ['later', 'done', 'force', 'help'] as const;

/** What a typed line means. `/var/log` is an answer, and so is a number that no suggestion has. */
export function readReply(typed: string, suggestions: string[]): Reply {
  const line = typed.trim();
  if (line === '') return { kind: 'blank' };
  // An input method may give full-width digits and slashes.
  const plain = line.normalize('NFKC');
  const word = /^\/([a-z]+)$/i.exec(plain)?.[1]?.toLowerCase();
  if (word !== undefined) {
    const kind = COMMANDS.find((command) => command === word);
    const problem = `There is no command /${word}. Try /help, or put it in quotes if it is your answer.`;
    return kind ? { kind } : { kind: 'mistake', problem };
  }
  if (/^\d(?: *, *\d)*$/.test(plain)) {
    const picks = plain.split(',').map((number) => suggestions[Number(number) - 1]);
    if (!picks.includes(undefined)) return { kind: 'answer', text: picks.join('; '), picked: true };
  }
  const problem = answerText.safeParse(line).error?.issues[0]?.message;
  return problem
    ? { kind: 'mistake', problem: `That answer was not taken: ${problem}.` }
    : { kind: 'answer', text: line, picked: false };
}
