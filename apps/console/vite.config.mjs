import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { env } from 'node:process';

const root = import.meta.dirname;
const libs = join(root, '../../libs');

export default {
  root,
  resolve: {
    alias: [{ find: /^#([a-z-]+)$/, replacement: join(libs, '$1/src/index.ts') }],
  },
  plugins: [
    {
      name: 'node-util-for-common',
      enforce: 'pre',
      resolveId: {
        filter: { id: /^node:util$/ },
        handler: (_id, importer) =>
          importer === join(libs, 'common/src/text.ts') ? join(root, 'src/node-util.ts') : null,
      },
    },
    {
      // Vite gathers the licences of code alone.
      name: 'font-license',
      generateBundle() {
        const source = readFileSync(
          join(root, '../../node_modules/@fontsource-variable/inter/LICENSE'),
        );
        this.emitFile({ type: 'asset', fileName: 'assets/font-license.txt', source });
      },
    },
  ],
  // `npx vite apps/console` serves the sources, and passes the API on to a gateway.
  server: { proxy: { '/v1': env.PROOFLOOP_URL ?? 'http://127.0.0.1:7420' } },
  build: {
    // The first with light-dark().
    target: ['chrome123', 'firefox120', 'safari17.5'],
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'assets/licenses.txt' },
    rolldownOptions: {
      output: { codeSplitting: false },
      // A library's index names all of it, and the console takes a few pure functions.
      treeshake: { moduleSideEffects: (id) => id.startsWith(root), manualPureFunctions: ['z'] },
    },
  },
};
