import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pick } from '../environment';
import type { Env } from '../sandbox';

export const CA_VARIABLES = [
  'SSL_CERT_FILE',
  'NODE_EXTRA_CA_CERTS',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'PIP_CERT',
  'CARGO_HTTP_CAINFO',
];
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'];
const MIRROR_VARIABLES = (
  'npm_config_registry NPM_CONFIG_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS ' +
  'UV_INDEX_URL UV_DEFAULT_INDEX GOPROXY GOSUMDB'
).split(' ');

/** For commands without a sandbox, which reach the registries by themselves. */
export function hostNetworkVariables(env: Env): Record<string, string> {
  const proxies = PROXY_VARIABLES.flatMap((name) => [name, name.toLowerCase()]);
  const inHome = (...names: string[]): string | undefined =>
    names.map((name) => join(env.HOME ?? '/', name)).find((path) => existsSync(path));
  const files = {
    // As the global file, so that `npm config set` writes to the private home instead.
    npm_config_globalconfig: inHome('.npmrc'),
    PIP_CONFIG_FILE: env.PIP_CONFIG_FILE ?? inHome('.config/pip/pip.conf', '.pip/pip.conf'),
  };
  return {
    ...pick(files, Object.keys(files)),
    ...pick(env, [...CA_VARIABLES, 'SSL_CERT_DIR', ...proxies, ...MIRROR_VARIABLES]),
  };
}
