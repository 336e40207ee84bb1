import { z } from 'zod';
import { tenantId } from '../ids';
import { area, ROLES } from './route';

export const tenantRoutes = area('Tenants', {
  'GET /me': {
    summary: 'Who the caller is',
    role: 'viewer',
    response: z.object({ tenant: tenantId, role: z.enum(ROLES), actor: z.string() }),
  },
  'POST /tokens': {
    summary: 'Create a token',
    role: 'operator',
    creates: true,
    body: z.strictObject({ tenant: tenantId }),
    response: z.object({ token: z.string(), tenant: tenantId }),
  },
});
