import { Injectable } from '@nestjs/common';
import { type InputOf, ReadEvents, runChanged } from '#contracts';
import { Bus } from '#messaging';
import { Questions } from '#service';

/** Notices can be lost, so a quiet feed looks for itself this often. It keeps proxies awake too. */
const QUIET_MS = 5000;

@Injectable()
export class EventFeed {
  constructor(
    private readonly bus: Bus,
    private readonly questions: Questions,
  ) {}

  async isOver(cursor: InputOf<typeof ReadEvents>): Promise<boolean> {
    const { events, ended } = await this.questions.ask(ReadEvents, cursor);
    return ended && events.length === 0;
  }

  /** A run's events as server-sent events. Each id is a version, which resumes the feed. */
  async *frames(cursor: InputOf<typeof ReadEvents>, follow: boolean): AsyncGenerator<string> {
    let { after } = cursor;
    let wake = (): void => undefined;
    const stopListening = this.bus.listen(runChanged(cursor.run_id), () => wake());
    try {
      for (;;) {
        // Armed before the read, so that an event committed during it is not slept through.
        const changed = new Promise<void>((resolve) => (wake = resolve));
        const { events, more, ended } = await this.questions.ask(ReadEvents, { ...cursor, after });
        const frames = events.map(
          (event) => `id: ${event.version}\ndata: ${JSON.stringify(event)}\n\n`,
        );
        yield frames.join('') || ':\n\n';
        after += events.length;
        if (more) continue;
        if (ended || !follow) return;
        const timer = setTimeout(() => wake(), QUIET_MS).unref();
        await changed;
        clearTimeout(timer);
      }
    } finally {
      stopListening();
    }
  }
}
