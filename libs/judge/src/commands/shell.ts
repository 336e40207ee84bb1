import { posix } from 'node:path';
import { parse, type ParseEntry } from 'shell-quote';

export interface SimpleCommand {
  words: string[];
  cwd: string;
  /** The operator that follows it, such as `|` or `&&`. */
  next?: string;
}

const HEREDOC = /<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n(?:[^\n]*\n)*?[ \t]*\2(?=\n|$)/g;
const LEXEME = /'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|(?<=^|\s)#[^\n]*|&>>?|\b\d(?=[<>])|[\n`]/g;
const SUBSTITUTION = /\$\((?!\()((?:[^()]|\([^()]*\))*)\)/g;
const REDIRECTIONS = new Set(['>', '>>', '<', '>&', '<&', '<<<']);
const KEYWORDS = new Set(['if', 'then', 'elif', 'else', 'while', 'until', 'do', '!', '{', '}']);

/** The simple commands of a bash line, each with the folder that it runs in. */
export function simpleCommands(line: string, start: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  const outer: string[] = [];
  let cwd = start;
  let words: string[] = [];
  let redirected = false;

  const finish = (next?: string): void => {
    const first = words.findIndex((word) => !KEYWORDS.has(word));
    const own = first < 0 ? [] : words.slice(first);
    if (own[0] === 'cd' || own[0] === 'pushd') cwd = enter(cwd, own[1]);
    else if (own[0] === 'popd') cwd = start;
    else if (own.length > 0) commands.push({ words: own, cwd, next });
    words = [];
  };

  for (const token of tokens(line)) {
    if (typeof token === 'string' || 'pattern' in token) {
      const word = typeof token === 'string' ? token : token.pattern;
      for (const [, inner = ''] of word.matchAll(SUBSTITUTION)) {
        commands.push(...simpleCommands(inner, cwd));
      }
      if (!redirected) words.push(word);
      redirected = false;
    } else if ('op' in token && REDIRECTIONS.has(token.op)) {
      redirected = true;
    } else if ('op' in token) {
      finish(token.op);
      redirected = false;
      if (token.op.endsWith('(')) outer.push(cwd);
      if (token.op === ')') cwd = outer.pop() ?? cwd;
    }
  }
  finish();
  return commands;
}

function enter(cwd: string, folder = '-'): string {
  // A script's `cd "$(dirname "$0")/.."` nearly always leads back to where the check started.
  if (folder === '-' || folder.includes('$')) return cwd;
  return folder.startsWith('/') ? folder : posix.join(cwd, folder);
}

/** shell-quote reads one line of words, so what spans lines is first put on one. */
function tokens(line: string): ParseEntry[] {
  const flat = line.replace(HEREDOC, '$3').replace(LEXEME, (lexeme) => {
    if (lexeme === '\n' || lexeme === '`') return ' ; ';
    if (lexeme.startsWith('&>')) return '>';
    return /^(#|\d|\\\n)/.test(lexeme) ? ' ' : lexeme;
  });
  try {
    return parse(flat.replace(/\$\{[^{}]*\}/g, '$$VALUE'), (name) => `$${name}`);
  } catch {
    return [];
  }
}
