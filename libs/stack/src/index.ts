export type { Context, Env } from './context';
export type { ProgramName } from './programs/catalog';
export { ensurePrograms, programStatus } from './programs/ensure';
export { onPath } from './programs/find';
