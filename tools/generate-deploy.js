// Writes the NATS permissions, the dashboards and the PrometheusRule from deploy/generate.
const fs = require('node:fs');
const path = require('node:path');

require('./bootstrap').bootstrap();

const root = path.join(__dirname, '..');
// The generator is no part of the product, so it is compiled as it loads and stays out of dist/.
require.extensions['.ts'] = (module, file) =>
  module._compile(require('@swc/core').transformFileSync(file, { cwd: root }).code, file);

for (const [file, text] of Object.entries(require('../deploy/generate/files').generatedFiles())) {
  fs.writeFileSync(path.join(root, file), text);
}
