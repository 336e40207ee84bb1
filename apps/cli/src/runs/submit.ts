import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type {
  AgentChoice,
  PublishMode,
  RemoteRequest,
  Revision,
  RunMode,
  RunRequestBody,
  TaskType,
} from '#contracts';
import { type Checkout, LocalFolders } from '#git';
import type { Api } from '../api';
import { uploadContent } from './content';
import type { FolderFile } from './sealed-folder';

export interface LimitFlags {
  budgetUsd?: number;
  budgetTokens?: number;
  deadline?: string;
}

export function limitsOf({
  budgetUsd,
  budgetTokens,
  deadline,
}: LimitFlags): RunRequestBody['limits'] & object {
  return { budget: { usd: budgetUsd, tokens: budgetTokens }, deadline };
}

/** A file, a stored Seed, or a goal for the run to write one from. */
export type SeedSource = { path: string; bytes: Buffer } | { id: string } | { goal: string };

/** The flags that shape a run. Each command takes those that make sense for it. */
export interface RunFlags extends LimitFlags {
  repo: string;
  profile?: string;
  publish?: PublishMode;
  type?: TaskType;
  sealed?: string;
  repeats?: number;
  sandbox?: boolean;
  agent?: string;
  agentAuth?: 'proxy' | 'own';
  agentCommand?: string;
  agentMount?: string[];
  model?: string;
  workers?: number;
  retries?: number;
  stallSeconds?: number;
  attemptSeconds?: number;
  review?: boolean;
  generations?: number;
  maxRounds?: number;
  approveSeed?: boolean;
  consensus?: 'vote' | 'deliberation';
}

/** All that a run is made from, read and checked before any server is started. */
export interface Submission {
  mode: RunMode;
  checkout: Checkout;
  seed: SeedSource;
  sealed: FolderFile[];
  base: Revision;
  head?: Revision;
  agent?: AgentChoice;
  warnings: string[];
  flags: RunFlags;
}

export interface RemoteSubmission extends Omit<Submission, 'checkout' | 'base' | 'head'> {
  remote: RemoteRequest;
  checkout?: undefined;
}

/** Sends each tree as what it adds to one that the server has. History does not travel. */
export async function upload(
  { client }: Pick<Api, 'client'>,
  checkout: Pick<Checkout, 'hasTree' | 'pack'>,
  key: string,
  trees: string[],
): Promise<void> {
  const { trees: known } = await client.get('/repositories/{repository}/trees', {
    params: { repository: key },
  });
  for (const tree of trees) {
    if (known.includes(tree)) continue;
    let parent: string | undefined;
    for (const candidate of known) {
      if (parent === undefined && (await checkout.hasTree(candidate))) parent = candidate;
    }
    await client.put('/repositories/{repository}/trees/{tree}', {
      params: { repository: key, tree },
      query: { parent },
      bytes: () => checkout.pack(tree, parent),
    });
    known.unshift(tree);
  }
}

async function storeSeed(
  { client }: Api,
  { seed, sealed }: Pick<Submission, 'seed' | 'sealed'>,
): Promise<{ seed_id: string } | { goal: string }> {
  if (!('bytes' in seed)) return 'id' in seed ? { seed_id: seed.id } : seed;
  const body = {
    name: basename(seed.path),
    content_base64: seed.bytes.toString('base64'),
    sealed_files: sealed.map(({ path, content, executable, origin }) => ({
      path,
      executable,
      origin,
      content_base64: content.toString('base64'),
    })),
  };
  return { seed_id: (await client.post('/seeds', { body })).seed_id };
}

async function sendCode(
  api: Api,
  { checkout, base, head, warnings }: Submission,
): Promise<Partial<RunRequestBody>> {
  const repository = await checkout.key();
  const folders = new LocalFolders(checkout.root);
  const trees: [string, ...string[]] = head ? [base.tree, head.tree] : [base.tree];
  const [author, { content, warnings: lacks }] = await Promise.all([
    checkout.author(),
    uploadContent(folders, trees, (from, tree) => upload(api, from, repository, [tree])),
    upload(api, checkout, repository, trees),
  ]);
  return {
    ...{ repository, head, author, origin: folders.origin },
    base: { ...base, content },
    warnings: [...warnings, ...lacks],
  };
}

/** Stores the Seed and uploads the trees, which is all but starting the run. */
export async function requestFor(
  api: Api,
  submission: Submission | RemoteSubmission,
): Promise<RunRequestBody> {
  const { mode, agent, flags } = submission;
  const [source, code] = await Promise.all([
    storeSeed(api, submission),
    submission.checkout ? sendCode(api, submission) : { remote: submission.remote },
  ]);
  const { workers, retries, repeats, sandbox, model, review, consensus } = flags;
  return {
    ...source,
    ...code,
    limits: limitsOf(flags),
    profile: flags.profile,
    mode,
    task_type: flags.type,
    agent,
    options: {
      workers,
      retries,
      repeats,
      sandbox,
      model,
      review,
      consensus,
      request_consensus: consensus !== undefined,
      generations: flags.generations,
      max_rounds: flags.maxRounds,
      approve_seed: flags.approveSeed,
      agent_auth: flags.agentAuth,
      stall_seconds: flags.stallSeconds,
      attempt_seconds: flags.attemptSeconds,
    },
  };
}

export async function submit(api: Api, submission: Submission | RemoteSubmission): Promise<string> {
  const body = await requestFor(api, submission);
  const idempotencyKey = randomUUID();
  return (await api.client.post('/runs', { body, idempotencyKey })).run_id;
}
