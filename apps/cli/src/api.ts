import { Client } from '#client';
import type { Generation, RunReport } from '#contracts';
import { HttpClient, nodeTransport } from '#http';
import { withStack } from './stack/with-stack';

export interface Api {
  client: Client;
  http: HttpClient;
  embedded: boolean;
}

export function apiAt(url: string, token: string, embedded: boolean): Api {
  const http = new HttpClient(`${url}/v1`, token);
  return { client: new Client(nodeTransport(http)), http, embedded };
}

export function withApi<T>(use: (api: Api) => Promise<T>): Promise<T> {
  return withStack(({ url, token, embedded }) => use(apiAt(url, token, embedded)));
}

export function runPath(run: string): string {
  return `/runs/${encodeURIComponent(run)}`;
}

export function command(
  { http }: Api,
  run: string,
  action: string,
  body: object,
): Promise<RunReport> {
  return http.json(`${runPath(run)}/${action}`, { body });
}

export async function generationsOf({ http }: Api, run: string): Promise<Generation[]> {
  return (await http.json<{ generations: Generation[] }>(`${runPath(run)}/lineage`)).generations;
}
