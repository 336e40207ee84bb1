import fc from 'fast-check';
import { outputs, tree } from './fixtures';
import * as judge from './index';

const pieces = [...new Set(Object.values(outputs).flatMap((output) => output.split('\n')))];
const syntax = [
  '"',
  "'",
  '$(',
  ')',
  '${',
  '}',
  '{',
  '\\',
  '\n',
  '\t',
  ' ',
  '<<E',
  '|',
  ':',
  '=',
  'cd ',
  'make ',
  'bash -c ',
  '#[cfg(test)]',
  'mod a',
  '/*',
  '[',
  ']',
];
const soup = (parts: string[], glue: string) =>
  fc
    .array(
      fc.oneof(fc.constantFrom(...parts), fc.constantFrom(...parts), fc.string({ unit: 'binary' })),
      { maxLength: 60, size: 'max' },
    )
    .map((all) => all.join(glue));

function readEveryWay(output: string) {
  const report = judge.parseTestReport(output);
  judge.reportProblem(report, report);
  judge.missingProgram('npm test', 1, output);
  judge.diffWarnings(output);
  return { report, coverage: judge.parseCoverage(output) };
}

it('reads any mix of report lines into sane counts', () => {
  fc.assert(
    fc.property(soup(pieces, '\n'), (output) => {
      const { report, coverage = 0 } = readEveryWay(output);
      for (const count of Object.values(report?.counts ?? {}))
        expect(count).toBeGreaterThanOrEqual(0);
      expect(coverage).toBeLessThanOrEqual(1);
      expect(judge.newlyFailing(report, report)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it('plans for any text in a command or a mixed file', async () => {
  const names = fc.constantFrom(
    'Makefile',
    'package.json',
    'pyproject.toml',
    'tox.ini',
    'a.rs',
    'pom.xml',
    'build.gradle',
  );
  const text = soup(syntax, '');
  await fc.assert(
    fc.asyncProperty(names, text, text, text, async (path, before, after, command) => {
      expect(
        judge.commandFacts(command).scripts.filter((script) => /^(\/|\.\.\/)/.test(script)),
      ).toEqual([]);
      const plan = await judge.planProof({
        base: tree({ [path]: before }),
        candidate: tree({ [path]: after }),
        changed: [path],
        commands: [command, 'make'],
        protectedPaths: [],
        mayChange: [path],
        sealedPaths: [],
      });
      expect(plan.forbidden).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

// Work that grew with the square of the input would not end within the test's time limit.
it.each([' ', '<testcase name="', '  1) a\n', 'not ok 1 - a\n', `${'1 '.repeat(290)}\n`])(
  'gets through 2 MiB of %#',
  (unit) => {
    const opening = '<testsuites>\n  1 passing (1ms)\n  1 failing\n';
    const output =
      opening.slice(0, unit.startsWith('<') ? 13 : undefined) + unit.repeat(2 ** 21 / unit.length);
    expect(judge.parseTestReport(output)).toBeDefined();
  },
);
