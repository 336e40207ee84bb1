import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BIN, type TestStack } from './cli';

async function open(transport, options?: object) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(transport);
  /** Every result that a test sees is held to the bound. */
  async function attempt(name: string, args: object = {}) {
    const result: any = await client.callTool(
      { name, arguments: { ...args } },
      { timeout: 170_000 },
    );
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(4096);
    const envelope = JSON.parse(result.content[0].text);
    expect(result.isError ?? false).toBe('error' in envelope);
    return envelope;
  }
  async function use(name: string, args: object = {}) {
    const envelope = await attempt(name, args);
    if (envelope.error) throw new Error(`${name}: ${envelope.message}`);
    return envelope;
  }
  return { attempt, use, tools: (await client.listTools()).tools, close: () => client.close() };
}

export type McpClient = Awaited<ReturnType<typeof open>>;

/** In the newest revision of the protocol that both sides have. */
export function overHttp(stack: TestStack, token: string, names = 'proofloop') {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const url = new URL(`${stack.url}/mcp?names=${names}`);
  return open(new StreamableHTTPClientTransport(url, { requestInit }), {
    versionNegotiation: { mode: 'auto' },
  });
}

export function overStdio({ env }: TestStack, cwd: string, ...flags: string[]) {
  return open(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', ...flags], env, cwd }),
  );
}
