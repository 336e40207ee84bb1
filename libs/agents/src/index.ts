export * from './agent';
export { defaultAgentName, resolveAgent } from './registry';
export { explainFailure } from './result';
