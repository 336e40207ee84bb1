import type { Command } from 'commander';
import { type Add, withJson } from '../options';

export function addBackupCommands(admin: Command, add: Add): void {
  withJson(
    add(admin, 'backup <dir>', 'copy the database, the blobs and the keys, while runs go on', () =>
      import('./backup.js').then((m) => m.backup),
    ),
  ).option('--no-keys', 'leave the keys out, to keep them elsewhere');
  withJson(
    add(admin, 'restore <dir>', 'put a backup into an empty stack that is not running', () =>
      import('./backup.js').then((m) => m.restoreBackup),
    ),
  );
}
