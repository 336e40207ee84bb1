import { GetRun, type InputOf, type RunCommand, WakeRun } from '#contracts';
import type { Questions } from '#service';

const WAKING: RunCommand['action'][] = [
  'approve',
  'refuse',
  'answer',
  'resume',
  'evolve',
  'rewind',
];

/** A command that may set a run going needs what that run stored, so prune is told first. */
export async function holdOffPrune(
  questions: Questions,
  key: InputOf<typeof GetRun>,
  { action }: RunCommand,
): Promise<void> {
  if (!WAKING.includes(action)) return;
  const { lineage, repository } = await questions.ask(GetRun, key);
  await questions.ask(WakeRun, { tenant: key.tenant, lineage_id: lineage.id, repository });
}
