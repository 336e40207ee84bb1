import { z } from 'zod';
import { Refusal } from '#common';
import { interviewId, runId, seedId } from '#contracts';
import type { Context, Reply } from '../tool';
import { TOOLS } from '../tools';
import { jobReply } from '../tools/job-reply';
import { adapted, call, withWaitingForm } from './adapt';
import { contractOf, jobOfLineage, lineageId } from './lineage-names';

const own = TOOLS.execute.input.shape;
const text = z.string().optional();
const flag = z.boolean().optional();
const count = z.int().optional();

/** What Ouroboros, which works on its own host with one agent, has no words for. */
const added = {
  base: own.base,
  agent: own.agent,
  agent_command: own.agent_command,
};

const is = (kind: z.ZodType, id?: string): id is string => kind.safeParse(id).success;

/** A Seed is handed on as its id here, so a prompt may well put that where the text went. */
function seedIn(content?: string): { seed_id?: string; seed_content?: string } {
  return seedId.safeParse(content).success ? { seed_id: content } : { seed_content: content };
}

async function resume(id: string, context: Context): Promise<Reply> {
  return jobReply(await context.client.post('/runs/{id}/resume', { params: { id } }), context);
}

const executeSeed = adapted(
  TOOLS.execute,
  {
    seed_content: own.seed_content,
    seed_path: own.seed_path,
    seed_id: own.seed_id,
    cwd: own.repo,
    session_id: text.describe('A job to resume, or an interview whose Seed is to run.'),
    skip_qa: flag,
    auto_evolve: flag,
    idempotency_key: own.idempotency_key,
    ...added,
  },
  async (input, context) => {
    const { session_id, seed_content, seed_path, base, agent, agent_command } = input;
    if (runId.safeParse(session_id).success) return resume(String(session_id), context);
    let { seed_id } = input;
    if ((seed_id ?? seed_content ?? seed_path) === undefined && is(interviewId, session_id)) {
      const view = await context.client.get('/interviews/{id}', { params: { id: session_id } });
      seed_id = view.seed?.seed_id;
    }
    const order = {
      ...{ seed_id, ...seedIn(seed_content), seed_path, base, agent, agent_command },
      repo: input.cwd,
      review: input.skip_qa ? false : undefined,
      generations: input.auto_evolve === false ? 1 : undefined,
      idempotency_key: input.idempotency_key,
    };
    return call('execute', order, context);
  },
);

const evaluate = adapted(
  TOOLS.evaluate,
  {
    session_id: text.describe('A job, whose own evaluation is given when there is no `head`.'),
    seed_content: own.seed_content,
    trigger_consensus: flag,
    working_dir: own.repo,
    base: own.base,
    head: TOOLS.evaluate.input.shape.head,
  },
  async ({ session_id, seed_content, trigger_consensus, working_dir, base, head }, context) => {
    if (head !== undefined) {
      const consensus = trigger_consensus ? 'vote' : undefined;
      const order = { ...seedIn(seed_content), repo: working_dir, base, head };
      return call('evaluate', { ...order, consensus }, context);
    }
    if (is(runId, session_id) && !trigger_consensus)
      return call('evaluate', { job_id: session_id }, context);
    throw new Refusal(
      'invalid',
      "Proofloop judges commits, never pasted text. Give a job's id as session_id to read its evaluation, or seed_content, base and head for a new one.",
    );
  },
);

const evolving = {
  lineage_id: lineageId,
  seed_content: own.seed_content.describe('For the first generation only.'),
  project_dir: own.repo,
  ...added,
};

async function evolveBy(
  generations: number,
  input: z.output<z.ZodObject<typeof evolving>>,
  context: Context,
): Promise<Reply> {
  const { lineage_id, seed_content, project_dir: repo, base, agent, agent_command } = input;
  const job_id = await jobOfLineage(context, lineage_id).catch((error: unknown) => {
    if (seed_content && error instanceof Refusal && error.kind === 'not-found') return undefined;
    throw error;
  });
  if (job_id) return call('evolve', { job_id, generations }, context);
  const params = contractOf(lineage_id);
  const order = { ...seedIn(seed_content), repo, base, agent, agent_command, generations };
  const reply = await call('execute', { ...order, idempotency_key: params.contract }, context);
  const body = { body: reply.summary.lineage_id };
  await context.client.put('/results/{contract}', { params, body });
  return reply;
}

const evolveStep = adapted(
  { description: 'One generation of a lineage: the first from `seed_content`, or else the next.' },
  evolving,
  (input, context) => evolveBy(1, input, context),
);

const ralph = adapted(
  { description: 'Generations of a lineage, until one passes or `max_generations` are used.' },
  { ...evolving, max_generations: z.int().default(10) },
  (input, context) => evolveBy(input.max_generations, input, context),
);

const auto = adapted(
  TOOLS.auto,
  {
    goal: text,
    resume: runId.optional().describe('A job to resume.'),
    cwd: own.repo,
    max_interview_rounds: count,
    skip_run: flag.describe('Stop at the Seed, until a person approves it.'),
    ...added,
  },
  ({ goal, cwd, base, agent, agent_command, ...input }, context) => {
    if (input.resume) return resume(input.resume, context);
    const limits = { max_rounds: input.max_interview_rounds, approve_seed: input.skip_run };
    return call('auto', { goal, repo: cwd, base, agent, agent_command, ...limits }, context);
  },
);

export const RUN_TOOLS = {
  ...withWaitingForm('execute_seed', executeSeed),
  ...withWaitingForm('evaluate', evaluate),
  ...withWaitingForm('evolve_step', evolveStep),
  ...withWaitingForm('ralph', ralph),
  ...withWaitingForm('auto', auto),
};
