export * from './agent-runner';
export * from './artifact-store';
export * from './bench';
export * from './brief';
export * from './job-worker';
export * from './job-failure';
export * from './model-broker';
export * from './oracle';
