import { join } from 'node:path';
import { DescribeModels, GrantModel, type InputOf, ReleaseModel } from '#contracts';
import { Questions, startService } from '#service';
import { type Environment, loadSettings } from '#settings';
import { service } from '../../apps/model-proxy/src';
import { testServers } from './servers';
import { tempDir, writeFiles } from './temp';

export type TestModelProxy = Awaited<ReturnType<typeof testModelProxy>>;

export interface ProxyOptions {
  /** The `models` section of proofloop.yaml. */
  models?: object;
  /** Servers that run already, and that `stop` leaves running. */
  servers?: { env: Environment };
}

const SERVER_VARIABLES = ['PROOFLOOP_NATS_URL', 'PROOFLOOP_DATABASE_URL'];

/** The real proxy on real servers. It sees `env` alone, and so never a key of the host. */
export async function testModelProxy(env: Environment, options: ProxyOptions = {}) {
  const own = options.servers ? undefined : await testServers();
  try {
    const servers = (options.servers ?? own)!;
    // Tests share a key, so a spent quota must not outlast one, and most want to see each failure.
    const models = { quota_pause_seconds: 0, concurrency: { retries: 0 }, ...options.models };
    const file = { 'proofloop.yaml': JSON.stringify({ models }) };
    const settings = loadSettings({
      ...Object.fromEntries(SERVER_VARIABLES.map((name) => [name, servers.env[name]])),
      PROOFLOOP_CONFIG: join(writeFiles(tempDir(), file), 'proofloop.yaml'),
      PROOFLOOP_LOG_LEVEL: 'silent',
      ...env,
    });
    const proxy = await startService(service, settings, 0);
    const questions = await Questions.open(settings.env.PROOFLOOP_NATS_URL!);
    return {
      url: proxy.url,
      questions,
      describe: (tenant = 'local') => questions.ask(DescribeModels, { tenant }),
      /** A worker's grant unless told otherwise, ready to be used as an agent's model access. */
      async grant(wish: Partial<InputOf<typeof GrantModel>> = {}) {
        const grant = await questions.ask(GrantModel, {
          tenant: 'local',
          run_id: 'run_0123456789abcdef',
          role: 'worker',
          ttl_seconds: 600,
          ...wish,
        });
        return { ...grant, proxyUrl: proxy.url };
      },
      release: (token: string) => questions.ask(ReleaseModel, { token }),
      async stop() {
        await questions.close();
        await proxy.close();
        await own?.stop();
      },
    };
  } catch (error) {
    await own?.stop();
    throw error;
  }
}
