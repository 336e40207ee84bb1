import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup() {
  process.env.PROOFLOOP_TEST_TMP = mkdtempSync(join(tmpdir(), 'proofloop-test-'));
  // Some tests run as an ordinary user, who must be able to pass through.
  chmodSync(process.env.PROOFLOOP_TEST_TMP, 0o711);
}
