import { oneLine, plural } from '#common';
import { projectSeed, type PublicSeed } from '#seed';
import { readSeedFile } from '../seed-file';

/** Shows how a Seed is read. A bad one throws a Refusal. */
export async function seedCheck(file: string, options: { json?: boolean }): Promise<number> {
  const seed = projectSeed((await readSeedFile(file)).seed);
  process.stdout.write(`${options.json ? asJson(seed) : asText(seed)}\n`);
  return 0;
}

function asJson({ goal, constraints, criteria, warnings }: PublicSeed): string {
  const listed = criteria.map(({ id, description, hasCheck }) => ({
    id,
    description,
    has_check: hasCheck,
  }));
  // JSON leaves these controls raw, and terminals act on them.
  return JSON.stringify({ goal, constraints, criteria: listed, warnings }, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function asText({ goal, constraints, criteria, warnings }: PublicSeed): string {
  const checked = criteria.filter(({ hasCheck }) => hasCheck).length;
  const listed = criteria.map(
    ({ id, description, hasCheck }) => `${id} (${hasCheck ? 'check' : 'no check'}): ${description}`,
  );
  return [
    `Goal: ${oneLine(goal)}`,
    ...section('Constraints', constraints),
    ...section(
      `${plural(criteria.length, 'criterion', 'criteria')}, ${checked} with a check`,
      listed,
    ),
    ...section('Warnings', warnings),
  ].join('\n');
}

function section(title: string, items: string[]): string[] {
  return items.length > 0 ? ['', `${title}:`, ...items.map((item) => `  ${oneLine(item)}`)] : [];
}
