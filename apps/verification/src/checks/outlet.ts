import { Injectable } from '@nestjs/common';
import { clip, oneLine } from '#common';
import type { Observation } from '#contracts';
import { buildHint } from '#redaction';
import { ArtifactStore } from '#worker';
import type { Dossier } from '../dossier/dossier';
import type { Seen } from './examiner';

const SENTENCE_LENGTH = 600;

/** Masked first and cut afterwards, since half a secret would no longer be recognised. */
export function told({ redactor }: Dossier, text: string, length = SENTENCE_LENGTH): string {
  return clip(oneLine(redactor.mask(text)), length);
}

/** The way out for whatever a check printed. */
@Injectable()
export class Outlet {
  constructor(private readonly artifacts: ArtifactStore) {}

  log({ run, redactor }: Dossier, output: string): Promise<string | undefined> {
    return this.artifacts.putUnlessBlank(run, 'log', redactor.mask(output));
  }

  hint({ run, redactor }: Dossier, facts: string[], output: string): Promise<string> {
    return this.artifacts.put(run, 'hint', buildHint(facts, output, redactor));
  }

  async observation(
    dossier: Dossier,
    { trial, problem }: Seen,
    withLog = true,
  ): Promise<Observation> {
    const passed = trial.report?.counts.passed;
    return {
      tree: trial.tree,
      passed: problem === undefined,
      summary: told(
        dossier,
        problem ?? `The check exited 0${passed ? `, with ${passed} passed` : ''}.`,
        300,
      ),
      log: withLog ? await this.log(dossier, trial.output) : undefined,
    };
  }
}
