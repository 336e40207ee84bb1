import { isRecord, unique } from '#common';
import * as contracts from '#contracts';
import { importsOf, sourcesOf } from './sources';

/** What a service's code does on NATS and internal HTTP. */
export interface Wiring {
  asks: { subject: string; byKind: boolean }[];
  /** The kinds of job that it works on. */
  queues: string[];
  /** Whether it fills the queues. */
  dispatches: boolean;
  notifies: string[];
  listens: string[];
  /** The services whose HTTP port it calls. */
  calls: string[];
}

const exported: Record<string, unknown> = contracts;

function captured(source: string, pattern: RegExp): string[] {
  return [...source.matchAll(pattern)].map(([, found = '']) => found);
}

/** A question that a file imports is one that it asks, unless it only answers it. */
function asksIn(source: string): Wiring['asks'] {
  const code = source.replace(/^import [^;]*;|(typeof |@Answers\()\w+/gm, '');
  return importsOf(source)
    .flatMap(({ from, names }) => (from === '#contracts' ? names : []))
    .filter((name) => new RegExp(`\\b${name}\\b`).test(code))
    .map((name) => exported[name])
    .flatMap((value) =>
      isRecord(value) && typeof value.subject === 'string'
        ? { subject: value.subject, byKind: !!value.scope }
        : [],
    );
}

/** A notice's subject comes from `#contracts`, or from a function in the same file. */
function noticesIn(source: string, verb: 'notify' | 'listen'): string[] {
  return captured(source, new RegExp(`\\bbus\\s*\\.${verb}\\(\\s*([^(,)]+)`, 'g')).map((name) => {
    const shared = exported[name];
    const subject =
      typeof shared === 'function'
        ? (shared as (...parts: string[]) => string)('*', '*')
        : (shared ?? new RegExp(`function ${name}\\([^\`]*\`([^\`]+)\``).exec(source)?.[1]);
    if (typeof subject !== 'string') throw new Error(`No subject was found for ${verb}(${name}).`);
    return subject.replace(/\$\{[^}]*\}/g, '*').replace(/\*$/, '>');
  });
}

export function wiringOf(service: string): Wiring {
  const sources = sourcesOf(service);
  const all = (find: (source: string) => string[]): string[] =>
    unique(sources.flatMap(find)).sort();
  return {
    asks: sources.flatMap(asksIn),
    queues: all((source) => captured(source, /\.serve\(\s*'([\w-]+)'/g)),
    dispatches: sources.some((source) => source.includes('queues.send(')),
    notifies: all((source) => noticesIn(source, 'notify')),
    listens: all((source) => noticesIn(source, 'listen')),
    calls: all((source) => [
      ...captured(source, /internalClient\([\w.]+, '([\w-]+)'\)/g),
      ...(source.includes('PROOFLOOP_MODEL_PROXY_URL') ? ['model-proxy'] : []),
    ]),
  };
}
