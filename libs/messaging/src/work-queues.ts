import { setTimeout as sleep } from 'node:timers/promises';
import { AckPolicy, type Consumer, type JsMsg, nanos, RetentionPolicy, StorageType } from 'nats';
import type { Bus } from './bus';

const STREAM = 'PROOFLOOP_WORK';
const PULL_MS = 5000;
const REDELIVER_MS = 10_000;
const PAUSE_AFTER_ERROR_MS = 500;

export interface Subscription {
  queue: string;
  /** How many messages are worked on at once. */
  slots: number;
  /**
   * Takes responsibility for a message, and returns the work to do for it, if any. The message
   * leaves the queue once this resolves, and comes again if it rejects.
   */
  accept(message: unknown): Promise<(() => Promise<void>) | undefined>;
  onError(error: unknown): void;
  signal: AbortSignal;
}

function subjectOf(queue: string): string {
  return `proofloop.work.${queue}`;
}

/** Unlike `consumer.next`, this can be called off, so no pull outlives its connection. */
async function nextMessage(consumer: Consumer, signal: AbortSignal): Promise<JsMsg | undefined> {
  if (signal.aborted) return undefined;
  const pull = await consumer.fetch({ max_messages: 1, expires: PULL_MS });
  const stop = (): void => pull.stop();
  signal.addEventListener('abort', stop);
  try {
    for await (const message of pull) return message;
    return undefined;
  } finally {
    signal.removeEventListener('abort', stop);
    stop();
  }
}

/** JetStream queues that hand each message to one puller. */
export class WorkQueues {
  constructor(private readonly bus: Bus) {}

  /** Makes the stream if need be. The answer changes only when NATS has lost its messages. */
  async identity(): Promise<string> {
    const manager = await this.bus.connection.jetstreamManager({ checkAPI: false });
    const { created } = await manager.streams.info(STREAM).catch(() =>
      manager.streams.add({
        name: STREAM,
        subjects: [subjectOf('*')],
        retention: RetentionPolicy.Workqueue,
        storage: StorageType.File,
      }),
    );
    return created;
  }

  /** A message sent again under the same id within two minutes is dropped. */
  async send(queue: string, id: string, message: unknown): Promise<void> {
    const stream = this.bus.connection.jetstream();
    await stream.publish(subjectOf(queue), JSON.stringify(message), { msgID: id });
  }

  /** Pulls until the signal aborts, then waits for the work in hand. */
  async pull(subscription: Subscription): Promise<void> {
    const { queue, slots, signal } = subscription;
    const stopped = new Promise<null>((resolve) => {
      signal.addEventListener('abort', () => resolve(null), { once: true });
    });
    const working = new Set<Promise<void>>();
    const loop = async (): Promise<void> => {
      let consumer: Consumer | undefined;
      while (!this.isOver(signal)) {
        try {
          while (working.size >= slots) await Promise.race(working);
          consumer ??= await this.consumerOf(queue);
          const message = await nextMessage(consumer, signal);
          if (this.isOver(signal)) message?.nak();
          else if (message) {
            const work = this.handle(message, subscription).finally(() => working.delete(work));
            working.add(work);
          }
          // A quiet spell is the time to find out whether NATS still knows this consumer.
          else consumer = undefined;
        } catch (error) {
          consumer = undefined;
          if (!this.isOver(signal)) subscription.onError(error);
          await sleep(PAUSE_AFTER_ERROR_MS, undefined, { ref: false });
        }
      }
    };
    // Stopping does not wait for a NATS that is away.
    await Promise.race([loop(), stopped]);
    await Promise.all(working);
  }

  private isOver(signal: AbortSignal): boolean {
    return signal.aborted || this.bus.connection.isClosed();
  }

  private async handle(message: JsMsg, subscription: Subscription): Promise<void> {
    try {
      const work = await subscription.accept(message.json());
      message.ack();
      await work?.();
    } catch (error) {
      subscription.onError(error);
      if (!this.bus.connection.isClosed()) message.nak(PAUSE_AFTER_ERROR_MS);
    }
  }

  private async consumerOf(queue: string): Promise<Consumer> {
    await this.identity();
    const manager = await this.bus.connection.jetstreamManager({ checkAPI: false });
    await manager.consumers.add(STREAM, {
      durable_name: queue,
      filter_subject: subjectOf(queue),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(REDELIVER_MS),
    });
    return this.bus.connection.jetstream().consumers.get(STREAM, queue);
  }
}
