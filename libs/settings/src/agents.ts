import { z } from 'zod';

export const agentSettingsSchema = z.strictObject({});
export type AgentSettings = z.infer<typeof agentSettingsSchema>;
