import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '#database';
import { readAdminToken } from '#stack';
import type { TestStack } from './cli';

export interface Trace {
  place: string;
  text: string;
}

const hex = (text: string) => Buffer.from(text).toString('hex');
// eslint-disable-next-line no-control-regex
const COLOUR = /(\x1b|\\+(u001b|x1b|033|e))\[[\d;]*m/g;
const character = (radix: number) => (all: string, digits: string) =>
  parseInt(digits, radix) <= 0x10ffff ? String.fromCodePoint(parseInt(digits, radix)) : all;
const bytes = (escape: RegExp, radix: number) => (run: string) =>
  Buffer.from(
    run
      .split(escape)
      .slice(1)
      .map((digits) => parseInt(digits, radix)),
  ).toString();

/** It shares no code with the redactor, so that a gap in one is not a gap in both. */
function unescaped(text: string) {
  return text
    .replace(COLOUR, '')
    .replace(/\\+u([0-9a-f]{4})/gi, character(16))
    .replace(/&#x([0-9a-f]+);/gi, character(16))
    .replace(/&#(\d+);/g, character(10))
    .replace(/(%[0-9a-f]{2})+/gi, bytes(/%/, 16))
    .replace(/(\\+x[0-9a-f]{2})+/gi, bytes(/\\+x/, 16))
    .replace(/(\\+[0-3][0-7]{2})+/g, bytes(/\\+/, 8));
}

/** In base64 a word has three spellings, by its offset. Their ends depend on what is beside it. */
function spellings(word: string) {
  const shifted = ['', ' ', '  '].map((pad) => Buffer.from(pad + word));
  const encoded = shifted.flatMap((padded) =>
    (['base64', 'base64url'] as const).map((kind) => padded.toString(kind).slice(3, -4)),
  );
  return [word, hex(word), ...encoded];
}

/** The places that hold any of the words, however spelt, with the text around the first. */
export function search(traces: Trace[], words: string[]): string[] {
  const needles = words.flatMap(spellings);
  return traces.flatMap(({ place, text }) => {
    const whole = `${text}\n${unescaped(text)}`;
    const at = needles.map((needle) => whole.indexOf(needle)).find((index) => index >= 0);
    return at === undefined ? [] : `${place}: ${whole.slice(Math.max(0, at - 80), at + 60)}`;
  });
}

export function filesUnder(dir: string, place: string): Trace[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ place: `${place} ${path}`, text: readFileSync(path, 'utf8') }));
}

/** All that the stack says of a run, and of itself. */
export async function tracesOf(stack: TestStack, run: string): Promise<Trace[]> {
  const headers = { authorization: `Bearer ${readAdminToken(stack.home)}` };
  async function get(place: string, path: string) {
    const response = await fetch(stack.url + path, { headers });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return { place, text: await response.text() };
  }
  const report = await get('report', `/v1/runs/${run}`);
  const { artifacts } = JSON.parse((await get('', `/v1/runs/${run}/artifacts`)).text);
  return [
    report,
    ...filesUnder(join(stack.home, 'logs'), 'log'),
    ...(await Promise.all([
      get('events', `/v1/runs/${run}/events`),
      get('seed', `/v1/seeds/${JSON.parse(report.text).seed_id}`),
      get('metrics', '/metrics'),
      ...artifacts.map(({ id, kind }: any) => get(`artifact ${kind}`, `/v1/artifacts/${id}`)),
    ])),
  ];
}

export async function tablesOf(url: string): Promise<Trace[]> {
  const database = await Database.open(url, { owner: 'traces', migrations: [] });
  try {
    const tables = await database.rows<{ name: string }>(
      'SELECT relid::regclass::text AS name FROM pg_stat_user_tables',
    );
    const traces = tables.map(async ({ name }) => {
      const rows = await database.rows<{ text: string }>(`SELECT t::text AS text FROM ${name} t`);
      return { place: `table ${name}`, text: rows.map(({ text }) => text).join('\n') };
    });
    return await Promise.all(traces);
  } finally {
    await database.close();
  }
}
