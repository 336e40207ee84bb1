import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { groupBy } from '#common';
import type { Repository } from '#git';
import { type AddedLine, addedLines } from '#judge';

const MOST_REPORTED = 5;

const config = {
  rules: [
    {
      id: '@secretlint/secretlint-rule-preset-recommend',
      rule: creator,
      // A comment in the diff must not be able to turn the guard off.
      rules: [{ id: '@secretlint/secretlint-rule-filter-comments', disabled: true }],
    },
  ],
};

/** The login in an example's address is no secret: it leads to no machine but the reader's own. */
const EXAMPLE_HOST =
  /@(localhost|127\.0\.0\.1|[\w-]+|([\w.-]+\.)?(example(\.\w+)?|test|invalid|local))(?![\w.-])/;

/** No key that was issued holds eight of one character in a row, or says what it stands for. */
const PLACEHOLDER = /([a-z\d*])\1{7}|your[-_]|placeholder|changeme/i;

function isExample(value: string): boolean {
  if (value.includes('://') && EXAMPLE_HOST.test(value)) return true;
  // The base64 of a real private key has long runs of one letter.
  return !/PRIVATE KEY|:\/\//.test(value) && PLACEHOLDER.test(value);
}

interface Leak {
  place: string;
  kind: string;
  value: string;
}

async function leaksIn(path: string, lines: AddedLine[]): Promise<Leak[]> {
  const content = lines.map(({ text }) => text).join('\n');
  const { messages } = await lintSource({
    source: { content, filePath: path, ext: /\.\w+$/.exec(path)?.[0], contentType: 'text' },
    options: { config, maskSecrets: true, noPhysicFilePath: true },
  });
  return messages
    .map(({ ruleId, range, loc }) => ({
      place: `${path}:${lines[loc.start.line - 1]?.line ?? 1}`,
      kind: ruleId.replace(/^.*secretlint-rule-/, ''),
      value: content.slice(...range),
    }))
    .filter(({ value }) => !isExample(value));
}

/** A sentence for each secret that the patch adds. It names the kind and the place, never the value. */
export async function secretsAdded(
  patch: string,
  repository: Repository,
  base: string,
): Promise<string[]> {
  const sentences: string[] = [];
  for (const [path, lines] of groupBy(addedLines(patch), (line) => line.path)) {
    for (const { place, kind, value } of await leaksIn(path, lines)) {
      // One that the base holds already was only moved, which is not the agent's doing.
      const longest = value.split(/\r?\n/).reduce((a, b) => (b.length > a.length ? b : a));
      if ((await repository.search(base, [longest])).length > 0) continue;
      sentences.push(`The work adds a secret (${kind}) at ${place}.`);
      if (sentences.length >= MOST_REPORTED) return sentences;
    }
  }
  return sentences;
}
