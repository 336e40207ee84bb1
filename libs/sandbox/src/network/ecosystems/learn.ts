import { CA_VARIABLES } from '../host-settings';
import { Plan } from '../plan';
import { learnCargo } from './cargo';
import { learnGo } from './go';
import { learnNpm } from './npm';
import { learnPython } from './python';
import type { Tools } from './tools';

const ECOSYSTEMS = { npm: learnNpm, pip: learnPython, go: learnGo, cargo: learnCargo };

/** Asks the installed package managers where they get their packages. */
export async function learnRegistries(
  tools: Tools,
  extraHosts: string[],
  relayUrl: string,
): Promise<Plan> {
  const plan = new Plan(relayUrl, tools.env);
  for (const host of extraHosts) plan.allowed.add(host);
  for (const name of CA_VARIABLES) plan.trust(name, tools.env[name]);
  plan.set(proxyVariables(new URL(relayUrl)));

  // One broken tool must not stop projects that use the others. Its error may quote credentials.
  await Promise.all(
    Object.entries(ECOSYSTEMS).map(([name, learn]) =>
      learn(tools, plan).catch(() => plan.unread.push(name)),
    ),
  );
  return plan;
}

function proxyVariables({ origin, hostname, port }: URL): Record<string, string> {
  const local = 'localhost,127.0.0.1,::1';
  // The JVM ignores the usual variables.
  const jvm = ['http', 'https']
    .map((scheme) => `-D${scheme}.proxyHost=${hostname} -D${scheme}.proxyPort=${port}`)
    .join(' ');
  return {
    HTTP_PROXY: origin,
    HTTPS_PROXY: origin,
    NO_PROXY: local,
    http_proxy: origin,
    https_proxy: origin,
    no_proxy: local,
    NODE_USE_ENV_PROXY: '1',
    MAVEN_OPTS: `${jvm} -Daether.connector.http.useSystemProperties=true`,
    GRADLE_OPTS: jvm,
  };
}
