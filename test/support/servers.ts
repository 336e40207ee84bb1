import { type Servers, startServers } from '#stack';
import { tempDir } from './temp';

/** Real Postgres, NATS and MinIO in a new home, with the variables that lead services to them. */
export function testServers(): Promise<Pick<Servers, 'env' | 'stop'>> {
  // A developer's own servers must never be the ones that tests write to.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('PROOFLOOP_') || name === 'PROOFLOOP_CACHE',
  );
  return startServers({ home: tempDir(), env: Object.fromEntries(inherited) });
}
