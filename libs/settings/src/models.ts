import { z } from 'zod';

export const modelSettingsSchema = z.strictObject({});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;
