export { type Asker, type AskRequest, type Complete, textAsker } from './asker';
export * from './language-model';
export * from './model-error';
export * from './prompts';
export * from './proxy-asker';
export { BUDGET_ERROR, type Failure, parseJson, type ReplyHead } from './replies/errors';
export { type Tokens } from './replies/frame';
export * from './replies/reading';
export { retryDelay } from './retry';
