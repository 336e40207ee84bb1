import { Context, type ServiceDefinition } from '#service';
import { CATALOG, loadCatalog } from './catalog/catalog';
import { Dispatchers } from './forwarding/dispatcher';
import { Exchange } from './forwarding/exchange';
import { Forwarder } from './forwarding/forwarder';
import { Governor } from './forwarding/governor';
import { Meters } from './forwarding/meter';
import { modelRoutes } from './forwarding/routes';
import { GrantController } from './grants/grant.controller';
import { GrantRepository } from './grants/grant.repository';
import { migrations } from './grants/migrations';
import { AccountRepository } from './spend/account.repository';
import { Budgets } from './spend/budgets';
import { Ledger } from './spend/ledger';
import { Quotas } from './spend/quotas';
import { SpendController } from './spend/spend.controller';
import { TallyController } from './spend/tally.controller';
import { GateRepository } from './windows/gate.repository';
import { Lines } from './windows/lines';
import { TrafficLog } from './windows/traffic-log';
import { WindowController } from './windows/window.controller';

export const service: ServiceDefinition = {
  name: 'model-proxy',
  migrations,
  controllers: [GrantController, SpendController, WindowController, TallyController],
  providers: [
    {
      provide: CATALOG,
      inject: [Context],
      useFactory: ({ settings }: Context) => loadCatalog(settings.models, settings.env),
    },
    Dispatchers,
    Forwarder,
    Governor,
    Exchange,
    Meters,
    Lines,
    TrafficLog,
    GateRepository,
    GrantRepository,
    Ledger,
    AccountRepository,
    Budgets,
    Quotas,
  ],
  async configure(app) {
    await app.register(modelRoutes(app.get(Forwarder), app.get(Context).log));
  },
};
