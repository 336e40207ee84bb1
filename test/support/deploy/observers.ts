import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { tempDir, writeFiles } from '../temp';
import { answers, daemon, freePorts, ROOT, tool } from './tools';

/** An OTLP collector on loopback. It reads JSON, and only keeps the bytes of protobuf. */
export async function startCollector() {
  const bodies: { type?: string; bytes: Buffer }[] = [];
  const server = createServer((request, response) => {
    void buffer(request).then(
      (bytes) => {
        if (request.url === '/v1/traces')
          bodies.push({ type: request.headers['content-type'], bytes });
        response.end();
      },
      () => undefined,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const flat = (attributes: any[]) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bodies,
    spans: () =>
      bodies
        .filter(({ type }) => type === 'application/json')
        .flatMap(({ bytes }) => JSON.parse(bytes.toString()).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans
            .flatMap(({ spans }) => spans)
            .map((span) => ({
              ...span,
              attributes: flat(span.attributes),
              service: flat(resource.attributes)['service.name'],
            })),
        ),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Prometheus with the shipped settings and rules, scraping oftener and at these addresses. */
export async function startPrometheus(addressOf: (inCluster: string) => string) {
  const folder = join(ROOT, 'deploy/prometheus');
  const config = parse(readFileSync(join(folder, 'prometheus.yml'), 'utf8'));
  config.global = { scrape_interval: '1s', evaluation_interval: '1s' };
  config.rule_files = config.rule_files.map((file) => join(folder, file));
  for (const group of config.scrape_configs[0].static_configs)
    group.targets = group.targets.map(addressOf);
  const dir = writeFiles(tempDir(), { 'prometheus.yml': stringify(config) });
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const server = daemon([
    await tool('prometheus'),
    `--config.file=${dir}/prometheus.yml`,
    `--storage.tsdb.path=${dir}/data`,
    `--web.listen-address=${address}`,
  ]);
  await server.ready(answers(`http://${address}/-/ready`));
  async function query(expr: string): Promise<{ metric: Record<string, string>; value: number }[]> {
    const reply: any = await (
      await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query: expr })}`)
    ).json();
    if (reply.status !== 'success') throw new Error(`${expr}: ${reply.error}`);
    return reply.data.result.map(({ metric, value }) => ({ metric, value: Number(value[1]) }));
  }
  return { query, stop: () => server.stop() };
}

/** Every query of the committed dashboards, with Grafana's variables filled in. */
export function dashboardQueries(): { panel: string; expr: string; labels: string[] }[] {
  const folder = join(ROOT, 'deploy/grafana/dashboards');
  return readdirSync(folder).flatMap((file) =>
    JSON.parse(readFileSync(join(folder, file), 'utf8')).panels.flatMap(({ title, targets = [] }) =>
      targets.map(({ expr, legendFormat }: any) => ({
        panel: `${file}: ${title}`,
        expr: expr.replace(/\$__(range|rate_interval)/g, '15m'),
        labels: [...legendFormat.matchAll(/{{(\w+)}}/g)].map((match) => match[1]),
      })),
    ),
  );
}
