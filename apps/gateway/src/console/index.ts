import { DiffController } from './diff.controller';
import { PageController } from './page.controller';
import { SessionController } from './session.controller';

export { Sessions } from './sessions';

export const consoleControllers = [PageController, SessionController, DiffController];
