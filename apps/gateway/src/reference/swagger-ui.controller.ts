import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import { Controller, Get, Header, StreamableFile } from '@nestjs/common';
import { Unguarded } from '../auth/auth.guard';
import { START_SCRIPT } from './docs-page';

const SCRIPT = 'text/javascript; charset=utf-8';

function packaged(name: string, type: string): StreamableFile {
  const path = createRequire(__filename).resolve(`swagger-ui-dist/${name}`);
  return new StreamableFile(createReadStream(path), { type });
}

@Controller('swagger-ui')
@Unguarded()
export class SwaggerUiController {
  @Get('swagger-ui.css')
  style(): StreamableFile {
    return packaged('swagger-ui.css', 'text/css; charset=utf-8');
  }

  @Get('swagger-ui-bundle.js')
  bundle(): StreamableFile {
    return packaged('swagger-ui-bundle.js', SCRIPT);
  }

  @Get('start.js')
  @Header('content-type', SCRIPT)
  start(): string {
    return START_SCRIPT;
  }
}
