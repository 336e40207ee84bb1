export * from './workbench';
export * from './workspace';
