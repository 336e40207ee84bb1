import { z } from 'zod';
import { REFUSAL_KINDS } from '#common';
import { DEFAULT_BODY_LIMIT, interviewView, type ListedRoute, runReport } from '#contracts';
import { mediaTypeOf } from '../routing/send-answer';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The answers that many routes share. */
const NAMED = { RunReport: runReport, Interview: interviewView };

const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.enum(REFUSAL_KINDS).optional(),
});

/** Integers that zod bounds only by what is safe are shown without bounds. */
function tidy({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.format) delete jsonSchema.pattern;
}

/** `input` leaves out of `required` whatever has a default, and lets an answer gain fields. */
export function schemaOf(schema: z.ZodType, io: 'input' | 'output' = 'input'): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override: tidy,
  });
  return rest;
}

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required: boolean;
  schema: JsonSchema;
}

export function parametersOf(route: ListedRoute): Parameter[] {
  const fields = (place: Parameter['in'], object?: z.ZodObject): Parameter[] =>
    Object.entries<z.ZodType>(object?.shape ?? {}).map(([name, field]) => ({
      name,
      in: place,
      required: !field.safeParse(undefined).success,
      // All arrive as text, so it is the parsed value that says what the text must mean.
      schema: schemaOf(field, 'output'),
    }));
  const key = z.string().min(1).max(255).optional();
  const headers = z.object({
    ...(route.creates && {
      'Idempotency-Key': key.describe('The same request under the same key creates nothing more.'),
    }),
    ...(mediaTypeOf(route) === 'text/event-stream' && {
      'Last-Event-ID': z.string().optional().describe('Resumes after this event.'),
    }),
  });
  return [
    ...fields('path', route.params),
    ...fields('query', route.query),
    ...fields('header', headers),
  ];
}

function requestBodyOf({ body, bodyLimit = DEFAULT_BODY_LIMIT }: ListedRoute): object | undefined {
  if (!body) return undefined;
  if (body === 'bytes') return { required: true, content: { 'application/octet-stream': {} } };
  return {
    required: body === 'raw' || !body.safeParse(undefined).success,
    content: { 'application/json': body === 'raw' ? {} : { schema: schemaOf(body) } },
    'x-max-bytes': bodyLimit,
  };
}

function namedSchema(schema: z.ZodType): JsonSchema | undefined {
  const [name] = Object.entries(NAMED).find(([, named]) => named === schema) ?? [];
  return name ? { $ref: `#/components/schemas/${name}` } : undefined;
}

function responsesOf(route: ListedRoute): object {
  const { response } = route;
  const isFeed = typeof response !== 'string' && 'events' in response;
  const media =
    typeof response === 'string'
      ? {}
      : isFeed
        ? { 'x-event-data': schemaOf(response.events) }
        : { schema: namedSchema(response) ?? schemaOf(response) };
  return {
    [route.creates ? 201 : 200]: {
      description: route.creates ? 'Created' : 'Done',
      content: { [mediaTypeOf(route)]: media },
    },
    ...(isFeed && { 204: { description: 'No more events will come' } }),
    default: { $ref: '#/components/responses/Problem' },
  };
}

/** Such as postRunsByIdCancel. */
export function operationIdOf({ method, path }: ListedRoute): string {
  const words = path.replaceAll('{', 'by-').split(/[^a-z0-9]+/i);
  return (
    method.toLowerCase() + words.map((word) => word.replace(/^./, (c) => c.toUpperCase())).join('')
  );
}

export function openApiOf(routes: ListedRoute[]): { openapi: string } & Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    (paths[`/v1${route.path}`] ??= {})[route.method.toLowerCase()] = {
      operationId: operationIdOf(route),
      tags: [route.tag],
      summary: route.summary,
      description: [route.description, route.role !== 'anyone' && `Least role: ${route.role}.`]
        .filter(Boolean)
        .join(' '),
      'x-role': route.role,
      security: route.role === 'anyone' ? [] : [{ bearer: [route.role] }],
      parameters: parametersOf(route),
      requestBody: requestBodyOf(route),
      responses: responsesOf(route),
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Proofloop', version: '1', license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: '/' }],
    tags: [...new Set(routes.map(({ tag }) => tag))].map((name) => ({ name })),
    paths,
    components: {
      schemas: Object.fromEntries(
        Object.entries(NAMED).map(([name, one]) => [name, schemaOf(one)]),
      ),
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: {
        Problem: {
          description: 'A refusal or a fault, as in RFC 9457',
          content: { 'application/problem+json': { schema: schemaOf(problem) } },
        },
      },
    },
  };
}
