import { Controller } from '@nestjs/common';
import { allRoutes } from '#contracts';
import { type Answer, Serves } from '../routing/serves';
import { DOCS_PAGE } from './docs-page';
import { openApiOf } from './openapi';

@Controller()
export class ReferenceController {
  private document?: ReturnType<typeof openApiOf>;

  @Serves('GET /openapi.json')
  openApi(): Answer<'GET /openapi.json'> {
    return Promise.resolve((this.document ??= openApiOf(allRoutes())));
  }

  @Serves('GET /docs')
  docs(): Answer<'GET /docs'> {
    return Promise.resolve(DOCS_PAGE);
  }
}
