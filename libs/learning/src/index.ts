export * from './complexity';
export * from './evidence';
export * from './random';
export * from './router';
