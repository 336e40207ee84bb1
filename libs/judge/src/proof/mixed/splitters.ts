import { splitPackageJson } from './javascript';
import { splitPackageLock, splitTextLock } from './lock-files';
import { splitMakefile } from './makefile';
import type { MixedFile, Split } from './mixed-file';
import { splitRust } from './rust';
import { splitSetupPy } from './setup-py';
import { splitGoMod, splitGradle, splitIni, splitPom, splitRequirements } from './text-manifests';
import { splitCargoToml, splitPyproject } from './toml-manifests';

const SPLITTERS: [name: RegExp, split: (file: MixedFile) => Split][] = [
  [/^package\.json$/, splitPackageJson],
  [/^(package-lock|npm-shrinkwrap)\.json$/, splitPackageLock],
  [/^(yarn\.lock|pnpm-lock\.yaml)$/, splitTextLock],
  [/^pyproject\.toml$/, splitPyproject],
  [/^(setup\.cfg|tox\.ini)$/, splitIni],
  [/^setup\.py$/, splitSetupPy],
  [/requirements.*\.txt$/, splitRequirements],
  [/^(GNUmakefile|[Mm]akefile)$|\.mk$/, splitMakefile],
  [/^go\.mod$/, splitGoMod],
  [/^Cargo\.toml$/, splitCargoToml],
  [/\.rs$/, splitRust],
  [/^pom\.xml$/, splitPom],
  [/^(build|settings)\.gradle(\.kts)?$/, splitGradle],
];

export function splitterFor(name: string): ((file: MixedFile) => Split) | undefined {
  return SPLITTERS.find(([pattern]) => pattern.test(name))?.[1];
}
