import { z } from 'zod';
import { artifactId, gitId, repositoryKey, runId, tenantId } from './ids';
import { nothing, question } from './question';

export const artifactKind = z.enum(['brief', 'transcript', 'patch', 'log', 'hint', 'pack']);
export type ArtifactKind = z.infer<typeof artifactKind>;

const manifest = z.object({ id: artifactId, kind: artifactKind, bytes: z.int() });
export type Manifest = z.infer<typeof manifest>;

/** Records that a run uses a body, which is in the blob store already. */
export const RecordArtifact = question(
  'artifacts.record',
  manifest.extend({ tenant: tenantId, run_id: runId }),
  nothing,
);

export const ListArtifacts = question(
  'artifacts.list',
  z.object({ tenant: tenantId, run_id: runId }),
  z.object({ artifacts: z.array(manifest) }),
);

const oneRepository = z.object({ tenant: tenantId, repository: repositoryKey });

/** The latest uploads, which a new one may build on. */
export const ListTrees = question(
  'artifacts.trees',
  oneRepository,
  z.object({ trees: z.array(gitId) }),
);

/** Refuses trees that were never uploaded. */
export const RequireTrees = question(
  'artifacts.require-trees',
  oneRepository.extend({ trees: z.array(gitId) }),
  nothing,
);
