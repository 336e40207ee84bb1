import type { Generation, RunReport } from '#contracts';
import { HttpClient } from '#http';
import { withStack } from './stack/with-stack';

export interface Api {
  http: HttpClient;
  embedded: boolean;
}

export function withApi<T>(use: (api: Api) => Promise<T>): Promise<T> {
  return withStack(({ url, token, embedded }) =>
    use({ http: new HttpClient(`${url}/v1`, token), embedded }),
  );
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
