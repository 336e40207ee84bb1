import { once } from 'node:events';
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
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const hosted = await hostServices({ names: [name], env: process.env, ports: { [name]: port } });
  await stopped;
  await hosted.close();
  return 0;
}
