import { copyFileSync, existsSync, mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, realPath } from '../paths';
import { HOME, HOSTNAME, USER } from './layout';

// A list of what programs need, since a worker that is root can read every secret in /etc.
const FILES = (
  'ld.so.cache ld.so.conf os-release debian_version protocols services mime.types timezone ' +
  'shells locale.alias ssl/openssl.cnf ssl/cert.pem pki/tls/openssl.cnf pki/tls/cert.pem ' +
  'maven/m2.conf maven/logging/simplelogger.properties'
).split(' ');
const FOLDERS = (
  'alternatives ssl/certs pki/tls/certs pki/ca-trust pki/java ca-certificates/extracted ' +
  'crypto-policies fonts php R mono texmf chromium.d'
).split(' ');
const VERSIONED_FOLDERS = /^(?:java|jvm|python3\.)/;

const GENERATED = {
  passwd:
    `root:x:0:0::/root:/bin/sh\n${USER.name}:x:${USER.id}:${USER.id}::${HOME}:/bin/bash\n` +
    'nobody:x:65534:65534::/nonexistent:/bin/false\n',
  group: `root:x:0:\n${USER.name}:x:${USER.id}:\nnogroup:x:65534:\n`,
  hosts: `127.0.0.1 localhost ${HOSTNAME}\n::1 ip6-localhost ip6-loopback\n`,
  hostname: `${HOSTNAME}\n`,
  'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
  // Maven does not start without its global settings, and the host's may hold passwords.
  'maven/settings.xml': '<settings/>\n',
};

/** Fills the folder that stands for /etc, and returns the arguments that mount it. */
export function prepareEtc(folder: string): string[] {
  const place = (name: string): string => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    return join(folder, name);
  };
  for (const [name, text] of Object.entries(GENERATED)) writeFileSync(place(name), text);
  for (const name of FILES) {
    if (isPublic(`/etc/${name}`)) copyFileSync(`/etc/${name}`, place(name));
  }
  const zone = realPath('/etc/localtime');
  if (zone?.startsWith('/usr/')) symlinkSync(zone, place('localtime'));
  symlinkSync('/proc/mounts', place('mtab'));

  const versioned = namesIn('/etc').filter((name) => VERSIONED_FOLDERS.test(name));
  const folders = [...FOLDERS, ...versioned].filter(
    (name) => isPublic(`/etc/${name}`) && statSync(`/etc/${name}`).isDirectory(),
  );
  for (const name of folders) mkdirSync(place(name));
  return [
    ...['--ro-bind', folder, '/etc'],
    ...folders.flatMap((name) => ['--ro-bind-try', `/etc/${name}`, `/etc/${name}`]),
  ];
}

function isPublic(path: string): boolean {
  return existsSync(path) && (statSync(path).mode & 0o004) !== 0;
}
