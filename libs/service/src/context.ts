import type { Settings } from '#settings';
import type { Logger } from '#telemetry';

/** What every service is given. */
export class Context {
  private readonly stop = new AbortController();
  private readonly background: Promise<unknown>[] = [];
  readonly readiness = new Map<string, () => Promise<unknown>>();

  constructor(
    readonly name: string,
    readonly settings: Settings,
    readonly log: Logger,
  ) {}

  /** Aborts when the service begins to stop. */
  get stopping(): AbortSignal {
    return this.stop.signal;
  }

  /** Work that lasts until `stopping` aborts. Connections stay open until it has settled. */
  keep(work: Promise<unknown>): void {
    this.background.push(
      work.catch((err: unknown) => this.log.error({ err }, 'background work failed')),
    );
  }

  async drain(): Promise<void> {
    this.stop.abort(new Error(`the ${this.name} service is stopping`));
    await Promise.all(this.background);
  }
}
