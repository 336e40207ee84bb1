export * from './exit-status';
export * from './junit';
export * from './markdown';
export * from './progress';
export * from './text';
export * from './wrap';
export { evolutionLines } from './facts';
export { findingLine, hintLine } from './findings';
