export * from './exit-status';
export * from './junit';
export * from './markdown';
export * from './progress';
export * from './text';
export * from './wrap';
export { evolutionLines } from './evolution-lines';
export { findingLine, hintLine } from './findings';
