import { Controller, Get, Header } from '@nestjs/common';
import { Refusal } from '#common';
import { METRICS_CONTENT_TYPE, metricsText } from '#telemetry';
import { Context } from './context';

@Controller()
export class HealthController {
  constructor(private readonly context: Context) {}

  @Get('healthz')
  alive(): { status: string; service: string } {
    return { status: 'ok', service: this.context.name };
  }

  @Get('readyz')
  async ready(): Promise<{ status: string; service: string }> {
    if (this.context.stopping.aborted) throw new Refusal('unavailable', 'Stopping.');
    const checks = [...this.context.readiness].map(([name, check]) =>
      check().catch(() => {
        throw new Refusal('unavailable', `${name} does not answer.`);
      }),
    );
    await Promise.all(checks);
    return this.alive();
  }

  @Get('metrics')
  @Header('content-type', METRICS_CONTENT_TYPE)
  metrics(): Promise<string> {
    return metricsText();
  }
}
