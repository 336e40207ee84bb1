import { withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';

export function createToken({ tenant, json }: JsonOption & { tenant: string }): Promise<number> {
  return withApi(async ({ http }) => {
    const created = await http.json<{ token: string }>('/tokens', { body: { tenant } });
    if (json) printJson(created);
    else print(created.token);
    return 0;
  });
}
