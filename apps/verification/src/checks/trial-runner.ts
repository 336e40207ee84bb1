import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { KeyedQueue, unique } from '#common';
import {
  type CheckWatch,
  doubtOf,
  missingProgram,
  NOTES,
  objectsToWitness,
  parseTestReport,
  passProblem,
  watchCheck,
  WITNESS_FILES,
  witnessEnv,
} from '#judge';
import { Context, sha256 } from '#service';
import { counter } from '#telemetry';
import { Bench, JobFailure, type Place } from '#worker';
import { type LaidFile, SetupFailure } from '#workspace';
import type { Dossier, Probe } from '../dossier/dossier';
import { filesOf } from '../dossier/tree-files';
import { Results } from '../vault/results';
import { answerFrom, type Asked, type Ran, type Trial } from './trial';

export interface Attempting {
  tree: string;
  timeoutMs: number;
  /** Repeats are kept apart, or a shared result would always agree with itself. */
  repeat?: number;
}

interface Order extends Attempting {
  command: string;
  lookFor?: string;
  artifacts: string[];
  place: Place;
  watch: CheckWatch;
}

const NOTES_BYTES = 1024 * 1024;

const runsTotal = counter('check_runs_total', 'Checks, run or answered by an earlier run.', [
  'source',
]);

/** A result that another version of the witness saw is not this one's. */
const WITNESS_ID = sha256(JSON.stringify(WITNESS_FILES));

const digests = new WeakMap<Buffer, string>();

function digestOf({ path, content, executable }: LaidFile): unknown {
  if (!digests.has(content)) digests.set(content, sha256(content));
  return [path, digests.get(content), !!executable];
}

/** Runs a command on a tree, once: results are shared by tree, command, sealed files and toolchain. */
@Injectable()
export class TrialRunner {
  private readonly slots: pLimit.Limit;
  private readonly turns = new KeyedQueue();

  constructor(
    { settings }: Context,
    private readonly bench: Bench,
    private readonly results: Results,
  ) {
    this.slots = pLimit(settings.jobs.check_slots);
  }

  async run(dossier: Dossier, probe: Probe, attempting: Attempting): Promise<Trial> {
    const { command, assertion } = probe;
    const { tree } = attempting;
    const files = await filesOf(dossier.repository, tree, probe.files);
    const watch = await watchCheck(command, files);
    const marked = watch.edits.map(({ path, content }) => ({
      path,
      content: Buffer.from(content),
      executable: content.startsWith('#!') || path.endsWith('.sh'),
    }));
    const sameCommand = dossier.seed.criteria.filter(({ check }) => check.command === command);
    const order: Order = {
      ...attempting,
      command,
      watch,
      artifacts: unique(sameCommand.flatMap(({ check }) => check.artifacts)),
      place: {
        tree,
        // A check that names the Seed's file is asking to read it.
        hidden: dossier.hiddenFromChecks.filter((path) => !command.includes(path)),
        files: [...probe.files, ...marked],
        setup: dossier.seed.setup,
        signal: dossier.signal,
      },
    };
    let ran = await this.shared(dossier, order, assertion);
    if (ran.code !== 0 && objectsToWitness(ran.output)) {
      const files = [...probe.files, ...marked.filter(({ path }) => !path.endsWith('.c'))];
      ran = await this.shared(dossier, { ...order, place: { ...order.place, files } }, assertion);
    }
    if (ran.durationMs > attempting.timeoutMs && !ran.setupFailure)
      ran = { ...ran, stopped: 'timeout' };
    const { output } = ran;
    return {
      ...ran,
      tree,
      missing: ran.missing.filter((path) => probe.artifacts.includes(path)),
      report: ran.setupFailure ? undefined : parseTestReport(output),
      hollowness: (base) => passProblem({ base, output, tree: files, watch }),
      doubt: async (base) => {
        if (!ran.notes) return undefined;
        const changes = await dossier.repository.changes(base.tree, tree);
        const changed = changes.map(({ path }) => path);
        return doubtOf({ notes: ran.notes, baseNotes: base.notes ?? '', changed });
      },
    };
  }

  private async shared(dossier: Dossier, order: Order, assertion?: string): Promise<Ran> {
    const { run } = dossier;
    const { tree, command, artifacts, place, repeat = 0 } = order;
    const { toolchainId, isolated } = await this.bench.sandbox(
      run.policy.sandbox,
      run.policy.profile,
    );
    const about = [
      tree,
      command,
      artifacts,
      place.hidden,
      place.files?.map(digestOf),
      place.setup,
      WITNESS_ID,
      toolchainId,
      run.base.content,
      isolated,
      repeat,
    ];
    return this.turns.run(sha256(JSON.stringify([run.run_id, about])), async () => {
      const asked = { lookFor: assertion, timeoutMs: order.timeoutMs };
      const kept = await this.results.get<Ran & Asked>(run, about);
      const known = kept && answerFrom(kept, asked);
      if (known) {
        runsTotal.inc({ source: 'shared' });
        return known;
      }
      const ran = await this.slots(() => this.execute(dossier, { ...order, ...asked }));
      runsTotal.inc({ source: 'run' });
      // A failure may be bad luck, so the next run gets to look again. What a setting or an
      // install would mend is not kept for other runs on the base either.
      const isMendable =
        !!ran.stopped || !!ran.setupFailure || !!missingProgram(command, ran.code, ran.output);
      const isGreen = ran.code === 0 && (assertion === undefined || ran.found);
      const shared = !isMendable && (isGreen || tree === run.base.tree);
      await this.results.put(run, about, { ...ran, ...asked }, shared);
      return ran;
    });
  }

  private async execute({ run, signal }: Dossier, order: Order): Promise<Ran> {
    const { command, lookFor, artifacts, place, timeoutMs, watch } = order;
    signal.throwIfAborted();
    try {
      return await this.bench.within(run, place, async (workspace) => {
        for (const [path, content] of Object.entries(WITNESS_FILES))
          await workspace.writeHome(path, content);
        const argv = ['bash', '-c', command];
        const env = { ...watch.env, ...witnessEnv(watch, workspace.places()), CI: 'true' };
        const result = await workspace.run({ argv, env, timeoutMs, signal }, { lookFor });
        return {
          ...result,
          notes: (await workspace.read('home', NOTES, NOTES_BYTES))?.toString(),
          missing: artifacts.length > 0 ? await workspace.missing(artifacts) : [],
        };
      });
    } catch (error) {
      if (!(error instanceof SetupFailure)) throw error;
      // It worked there before the run began. Taken for red, it would excuse any regression.
      if (order.tree === run.base.tree) {
        const message = 'On the base, setup worked at first and fails now.';
        throw new JobFailure({ cause: 'setup', message }, false);
      }
      return {
        ...error.result,
        code: error.result.code || 1,
        missing: artifacts,
        setupFailure: error.message,
      };
    }
  }
}
