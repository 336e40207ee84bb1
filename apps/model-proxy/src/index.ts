import { Context, type ServiceDefinition } from '#service';
import { CATALOG, loadCatalog } from './catalog/catalog';
import { Dispatchers } from './forwarding/dispatcher';
import { Forwarder } from './forwarding/forwarder';
import { modelRoutes } from './forwarding/routes';
import { GrantController } from './grants/grant.controller';
import { GrantRepository } from './grants/grant.repository';
import { migrations } from './grants/migrations';

export const service: ServiceDefinition = {
  name: 'model-proxy',
  migrations,
  controllers: [GrantController],
  providers: [
    {
      provide: CATALOG,
      inject: [Context],
      useFactory: ({ settings }: Context) => loadCatalog(settings.models, settings.env),
    },
    Dispatchers,
    Forwarder,
    GrantRepository,
  ],
  async configure(app) {
    await app.register(modelRoutes(app.get(Forwarder), app.get(Context).log));
  },
};
