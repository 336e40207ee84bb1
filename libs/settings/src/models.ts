import { z } from 'zod';
import { modelProtocol, tenantId } from '#contracts';

const name = z.string().trim().min(1);

/** Where a key is kept. The key itself is never in the file, so that the file can be shared. */
const credential = z.union(
  [z.strictObject({ env: z.string().regex(/^[A-Za-z_]\w*$/) }), z.strictObject({ file: name })],
  { error: 'use {env: VARIABLE} or {file: PATH}, not the key itself' },
);
export type CredentialSource = z.infer<typeof credential>;

const upstream = z.strictObject({
  protocol: modelProtocol,
  /** The vendor's own API when absent. */
  url: name.optional(),
  /** Who makes its models, where their names do not tell. */
  vendor: name.optional(),
  /** Serves a role that names no model. */
  model: name.optional(),
  aliases: z.record(name, name).default({}),
  credential: credential.optional(),
  tenants: z.record(tenantId, credential).default({}),
});
export type UpstreamSettings = z.infer<typeof upstream>;

export const modelSettingsSchema = z.strictObject({
  upstreams: z.record(z.string().regex(/^[\w.-]{1,63}$/), upstream).default({}),
  /** Each is a model, an alias or `upstream/model`. */
  roles: z
    .strictObject({
      worker: name.optional(),
      author: name.optional(),
      reviewer: name.optional(),
      judge: name.optional(),
      planner: name.optional(),
      voter: z.union([z.array(name).min(1), name.transform((one) => [one])]).optional(),
    })
    .default({}),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;
