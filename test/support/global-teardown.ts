import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';

export default function teardown() {
  const root = process.env.PROOFLOOP_TEST_TMP!;
  execFileSync('chmod', ['-R', 'u+rwX', root]);
  rmSync(root, { recursive: true, force: true });
}
