import { Agent, request as httpRequest } from 'node:http';

/** One operation of a served OpenAPI document. */
export interface Operation {
  name: string;
  method: string;
  path: string;
  role: string;
  parameters: { name: string; in: string; required: boolean; schema: any }[];
  body?: { type: string; schema?: any; limit?: number };
  responses: any;
}

export interface Request {
  method: string;
  path: string;
  params: Record<string, string>;
  query: [string, string][];
  headers: Record<string, string>;
  /** Sent as it is if it is a Buffer, and otherwise as JSON. */
  body?: any;
}

/** A value for each name that a schema alone cannot fill: `runs/{id}` in a path, or a field. */
export type Known = Record<string, any>;

export function operationsOf(document: any): Operation[] {
  return Object.entries<any>(document.paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([lower, { requestBody, parameters, responses, ...rest }]) => {
      const [type, media] = Object.entries<any>(requestBody?.content ?? {})[0] ?? [];
      const body = type
        ? { type, schema: media.schema, limit: requestBody['x-max-bytes'] }
        : undefined;
      const method = lower.toUpperCase();
      return {
        name: `${method} ${path}`,
        method,
        path,
        role: rest['x-role'],
        parameters,
        body,
        responses,
      };
    }),
  );
}

const firstChoice = (schema: any) => (schema.anyOf ?? schema.oneOf)?.[0] ?? schema;

/** The least value that fits. */
export function sample(given: any, name: string, known: Known): any {
  if (name in known) return known[name];
  const schema = firstChoice(given);
  if (schema.enum ?? schema.const) return schema.const ?? schema.enum[0];
  if (schema.type === 'object') {
    const required: string[] = schema.required ?? [];
    return Object.fromEntries(
      required.map((key) => [key, sample(schema.properties[key], key, known)]),
    );
  }
  if (schema.type === 'array') return schema.minItems ? [sample(schema.items, '', known)] : [];
  if (schema.type === 'boolean') return false;
  if (schema.type === 'integer' || schema.type === 'number')
    return Math.max(schema.minimum ?? 1, 1);
  if (new RegExp(schema.pattern ?? '', 'u').test('text')) return 'text';
  throw new Error(
    `The walk has no value for "${name}" (${schema.pattern}). Add one to its known values.`,
  );
}

/** `more` holds what a body needs beyond its required fields. */
export function requestFor(operation: Operation, known: Known, more?: any): Request {
  const { method, path, parameters, body } = operation;
  const params = [...path.matchAll(/([^/]+)\/\{(\w+)\}/g)].map(([place, , name]) => {
    if (known[place] === undefined)
      throw new Error(`The walk owns nothing for ${place} in ${operation.name}.`);
    return [name, known[place]];
  });
  const query = parameters
    .filter((one) => one.in === 'query' && one.required)
    .map(({ name, schema }): [string, string] => [name, String(sample(schema, name, known))]);
  const filled = body?.schema
    ? { ...sample(body.schema, '', known), ...more }
    : body && (more ?? Buffer.from('{}'));
  const headers: Record<string, string> = body ? { 'content-type': body.type } : {};
  return { method, path, params: Object.fromEntries(params), query, headers, body: filled };
}

/** Each field of a body at any depth, optional ones too, with a way to put a value there. */
export function* fieldsOf(
  given: any,
  value: any,
  known: Known,
  path = '',
): Generator<{ path: string; put: (odd: unknown) => any }> {
  yield { path, put: (odd) => odd };
  const choices = given.anyOf ?? given.oneOf ?? [given];
  for (const schema of choices) {
    const held = choices.length === 1 && value !== undefined ? value : undefined;
    if (schema.type === 'array') {
      for (const item of fieldsOf(schema.items ?? {}, held?.[0], known, `${path}[]`)) {
        yield { path: item.path, put: (odd) => [item.put(odd)] };
      }
    }
    if (schema.type !== 'object') continue;
    const around = held ?? sample(schema, '', known);
    for (const [key, inner] of Object.entries(schema.properties ?? {})) {
      for (const field of fieldsOf(inner, around[key], known, `${path}.${key}`)) {
        yield { path: field.path, put: (odd) => ({ ...around, [key]: field.put(odd) }) };
      }
    }
    if (schema.propertyNames) {
      const entry = sample(schema.additionalProperties, '', known);
      yield { path: `${path}.{key}`, put: (odd) => ({ [String(odd)]: entry }) };
    }
  }
}

export function addressOf({ path, params, query }: Request) {
  // A lone surrogate has no encoding, so these are the bytes that a careless one would give it.
  const encode = (text: string) => text.split('\ud800').map(encodeURIComponent).join('%ED%A0%80');
  const search = query.map(([name, value]) => `${name}=${encode(value)}`).join('&');
  return path.replace(/\{(\w+)\}/g, (_, name) => encode(params[name]!)) + (search && `?${search}`);
}

const agent = new Agent({ keepAlive: true });

/** Over node:http, which sends what `fetch` would tidy up or refuse. */
export function send(url: string, token: string | undefined, request: Request) {
  const { method, body } = request;
  const bytes = Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body) ?? '');
  const headers = {
    'content-length': bytes.length,
    ...request.headers,
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const isCutShort = headers['content-length'] !== bytes.length;
  return new Promise<{ status: number; type: string; text: string }>((resolve, reject) => {
    const sending = httpRequest(
      url,
      { path: addressOf(request), method, headers, agent: !isCutShort && agent },
      async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        if (isCutShort) sending.destroy();
        resolve({
          status: response.statusCode!,
          type: response.headers['content-type'] ?? '',
          text,
        });
      },
    );
    sending
      .on('error', (error) => reject(new Error(`${method} ${request.path}: ${error.message}`)))
      .end(bytes);
  });
}
