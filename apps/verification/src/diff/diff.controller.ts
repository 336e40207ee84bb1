import { Body, Controller, Post, UseGuards } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#common';
import { gitId, runContext } from '#contracts';
import { InternalGuard, parseRequest } from '#service';
import { Dossiers } from '../dossier/dossier.service';
import { unsealedTrees } from '../review/change';

const MOST_BYTES = 2 * 1024 * 1024;
/** Read and masked past the cut, since half a secret would no longer be recognised. */
const MARGIN_BYTES = 1024 * 1024;
const PATIENCE_MS = 60_000;

const diffRequest = z.object({ run: runContext, tree: gitId });

/** A run began with its trees in the store, so only a prune can have taken one. */
function asPruned(error: unknown): never {
  if (!(error instanceof Refusal) || error.kind !== 'not-found') throw error;
  throw new Refusal('pruned', "This run's code has been pruned. Its branch still holds the diff.");
}

@Controller('internal/diffs')
@UseGuards(InternalGuard)
export class DiffController {
  constructor(private readonly dossiers: Dossiers) {}

  @Post()
  async diff(@Body() body: unknown): Promise<{ diff: string; truncated: boolean }> {
    const { run, tree } = parseRequest(diffRequest, body);
    const dossier = await this.dossiers
      .open(run, AbortSignal.timeout(PATIENCE_MS), tree)
      .catch(asPruned);
    const [before, after] = await unsealedTrees(dossier, run.base.tree, tree);
    const { text, truncated } = await dossier.repository.patch(
      before,
      after,
      MOST_BYTES + MARGIN_BYTES,
    );
    const masked = Buffer.from(dossier.redactor.mask(text));
    const kept = masked.subarray(0, masked.lastIndexOf('\n', MOST_BYTES - 1) + 1);
    return { diff: kept.toString(), truncated: truncated || kept.length < masked.length };
  }
}
