export * from './sandbox';
export { openSandbox, type SandboxOptions } from './bubblewrap/open';
export { OutputBuffer } from './output-buffer';
export { runCommand } from './run-command';
export { openUnsandboxed } from './unsandboxed';
export { removeFolder } from './state-folder';
