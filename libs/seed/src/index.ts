export * from './holds-sealed-value';
export { MAX_SEED_BYTES } from './limits';
export * from './outline';
export * from './project-seed';
export * from './read-seed';
export * from './render-seed';
export { sealedValues } from './sealed-values';
export * from './seed';
export * from './with-checks';
