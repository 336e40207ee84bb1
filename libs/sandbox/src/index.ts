export * from './sandbox';
export { openSandbox, type SandboxOptions } from './bubblewrap/open';
export { OutputBuffer } from './output-buffer';
export { runCommand } from './run-command';
export { openUnsandboxed } from './unsandboxed';
export { removeFolder } from './state-folder';
export { postgresService } from './services/postgres';
export { type Service, ServiceFailure } from './services/service';
export { startWithServices } from './services/start';
