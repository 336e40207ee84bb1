import { randomBytes } from 'node:crypto';

export function randomId(prefix: string, digits = 16): string {
  return `${prefix}_${randomBytes(digits / 2).toString('hex')}`;
}
