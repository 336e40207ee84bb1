import type { MixedFile, Split } from './mixed-file';
import { blockEnd, partsMatching, splitByText, type Part, type TextFormat } from './text-parts';
import { PYTHON_LINTERS, SWAPPED_RUNNER } from './toml-manifests';

type Splitter = (file: MixedFile) => Split;

function text(parts: TextFormat['parts'], appendable = true): Splitter {
  return (file) => splitByText({ parts, appendable }, file);
}

/** setup.cfg and tox.ini, by section. */
export const splitIni = text((source, { tools }) =>
  partsMatching(source, /^\[([^\]\n]+)\].*\n?(?:(?!\[).*\n|(?!\[).+$)*/gm).filter(
    ({ name, start, end }) => {
      if (/^(tool:pytest|pytest|tox|testenv|coverage)\b/.test(name)) return true;
      if (name === 'options.entry_points') return source.slice(start, end).includes('pytest');
      return PYTHON_LINTERS.some((tool) => tools.has(tool) && name.startsWith(tool));
    },
  ),
);

export const splitRequirements = text((source) =>
  partsMatching(source, /^.+$/gm)
    .filter(({ start, end }) => SWAPPED_RUNNER.test(source.slice(start, end).trim()))
    .map((part) => ({ ...part, name: 'pytest' })),
);

export const splitGoMod = text(
  (source) =>
    partsMatching(
      source,
      /^(?:replace +|\t)(github\.com\/(?:stretchr|onsi|google\/go-cmp)\S*|gotest\.tools\S*) .*=>.*$/gm,
    ),
  false,
);

const POM_PARTS =
  /<plugin>(?:(?!<\/?plugin>)[^])*?<artifactId>\s*maven-(surefire|failsafe)-plugin[^]*?<\/plugin>|<(skipTests|skipITs|maven\.test\.[\w.]+|surefire\.[\w.]+|test|groups|excludedGroups|testFailureIgnore|testSourceDirectory|testExcludes|argLine)>(?:(?!<\2>)[^])*?<\/\2>/g;

/** Choosing Surefire's version is honest set-up (JUnit 5 needs it); configuring it is not. */
export const splitPom = text(
  (source) =>
    partsMatching(source, POM_PARTS).filter(({ start, end }) =>
      /^<(?!plugin>)|<(configuration|executions|dependencies)\b/.test(source.slice(start, end)),
    ),
  false,
);

const GRADLE_TEST =
  /^[ \t]*(?:tasks\.(?:named|withType|getByName)\b[^{\n]*\b[Tt]est\b|(?:tasks\.)?test(?=[ .{])|gradle\.startParameter)[^{\n]*\{?/gm;

export const splitGradle = text((source) => {
  const parts: Part[] = [];
  for (const { start, end } of partsMatching(source, GRADLE_TEST)) {
    if (start < (parts.at(-1)?.end ?? 0)) continue;
    parts.push({
      name: 'test',
      start,
      end: source[end - 1] === '{' ? blockEnd(source, end - 1) : end,
    });
  }
  return parts.filter(
    ({ start, end }) => !/^[^{]*\{\s*useJUnitPlatform\(\)\s*\}$/.test(source.slice(start, end)),
  );
});
