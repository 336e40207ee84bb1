// Stands in for node:util in the browser, with the one function that `printable` needs.

// eslint-disable-next-line no-control-regex -- these are the characters to be found
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

export function stripVTControlCharacters(text: string): string {
  return text.replace(ESCAPES, '');
}
