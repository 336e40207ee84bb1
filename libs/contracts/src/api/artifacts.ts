import { z } from 'zod';
import { ListArtifacts, ListTrees } from '../artifacts';
import { runId } from '../ids';
import { nothing } from '../question';
import { treeUpload } from '../runs';
import { area } from './route';

export const artifactRoutes = area('Artifacts', {
  'GET /runs/{id}/artifacts': {
    summary: "List a run's artifacts",
    role: 'viewer',
    params: z.object({ id: runId }),
    response: ListArtifacts.output,
  },
  'GET /artifacts/{id}': {
    summary: 'Fetch a body, by its id or the start of it',
    role: 'viewer',
    params: z.object({ id: z.string().regex(/^[0-9a-f]{8,64}$/) }),
    response: 'bytes',
  },
  'GET /repositories/{repository}/trees': {
    summary: 'List the latest uploaded trees',
    role: 'viewer',
    params: treeUpload.pick({ repository: true }),
    response: ListTrees.output,
  },
  'PUT /repositories/{repository}/trees/{tree}': {
    summary: 'Upload a tree as a git pack',
    description: 'With `parent`, the pack may leave out what that tree holds.',
    role: 'member',
    params: treeUpload.pick({ repository: true, tree: true }),
    query: treeUpload.pick({ parent: true }),
    body: 'bytes',
    response: nothing,
  },
});
