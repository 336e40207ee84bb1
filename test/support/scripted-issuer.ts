import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export const newKey = () => generateKeyPairSync('ec', { namedCurve: 'P-256' });

export const encoded = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');

/** An OpenID provider on loopback. It signs with node:crypto, so it shares no code with the gateway. */
export async function startIssuer() {
  const key = newKey();
  const state = { isDown: false };
  const server = createServer((request, response) => {
    const body = {
      '/.well-known/openid-configuration': { issuer: url, jwks_uri: `${url}/keys` },
      '/keys': { keys: [{ ...key.publicKey.export({ format: 'jwk' }), kid: 'one' }] },
    }[request.url!];
    response.writeHead(state.isDown ? 503 : body ? 200 : 404).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function token(claims: object, { privateKey } = key) {
    const usual = { iss: url, aud: 'proofloop', sub: 'user-1', exp: Date.now() / 1000 + 600 };
    const signed = `${encoded({ alg: 'ES256', kid: 'one' })}.${encoded({ ...usual, ...claims })}`;
    const signature = sign('sha256', Buffer.from(signed), {
      key: privateKey,
      dsaEncoding: 'ieee-p1363',
    });
    return `${signed}.${signature.toString('base64url')}`;
  }
  return { url, state, token, stop: () => server.close().closeAllConnections() };
}
