export * from './decide';
export * from './events';
export * from './evolve';
export * from './jobs';
export * from './report';
export type { RunState } from './state';
