export * from './ids';
export * from './models';
export * from './question';
