// npm's `postinstall`. A global install keeps no record of where a package came from, and
// `proofloop update` needs one.
const fs = require('node:fs');
const path = require('node:path');

const { npm_package_resolved: resolved, npm_package_integrity: integrity } = process.env;
const dist = path.join(__dirname, '..', 'dist');
const isInstalled = path.basename(path.join(__dirname, '..', '..')) === 'node_modules';

if (isInstalled && resolved && fs.existsSync(dist)) {
  // The address may hold a login.
  fs.writeFileSync(path.join(dist, 'source.json'), JSON.stringify({ resolved, integrity }), {
    mode: 0o600,
  });
}
