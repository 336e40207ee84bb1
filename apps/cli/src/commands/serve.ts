import { EventEmitter, once } from 'node:events';
import { Refusal } from '#common';
import { hostServices, SERVICE_NAMES } from '#service';

export async function serve(service: string, { port }: { port: number }): Promise<number> {
  const name = SERVICE_NAMES.find((known) => known === service);
  if (!name) {
    throw new Refusal(
      'invalid',
      `There is no service "${service}". Choose one of ${SERVICE_NAMES.join(', ')}.`,
    );
  }
  const signals = new EventEmitter();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => signals.emit('stop'));
  const stopped = once(signals, 'stop');
  const hosted = await hostServices({ names: [name], env: process.env, ports: { [name]: port } });
  await stopped;
  // A second signal hands the work back without waiting for it.
  await Promise.race([hosted.drain(), once(signals, 'stop')]);
  await hosted.close();
  return 0;
}
