import { cleanEnv, startCli } from '#test/cli';

it('measures every policy at every limit, with one proxy and with two', async () => {
  const args = ['bench', 'concurrency', '--seconds', '2', '--json'];
  const { code, json } = await startCli(args, cleanEnv()).finished;
  const names = json.cells.map(
    ({ policy, limit, proxies }: any) => `${policy} ${limit} ${proxies}`,
  );
  expect(new Set(names).size).toBe(3 * 4 * 2);
  for (const { used, calls, refused, answered } of json.cells) {
    expect(used).toBeLessThanOrEqual(1);
    expect(refused).toBeLessThanOrEqual(calls);
    expect(answered).toBeGreaterThan(0);
  }
  expect(code).toBe(json.misses.length === 0 ? 0 : 1);
});
