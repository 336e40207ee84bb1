import { unique } from '#common';
import { SERVICE_NAMES } from '#service';
import { type Wiring, wiringOf } from './wiring';

const STREAM = 'PROOFLOOP_WORK';

function toAsk(service: string, { asks, queues }: Wiring): string[] {
  return asks.flatMap(({ subject, byKind }) => {
    if (byKind) return queues.map((kind) => `${subject}.${kind}`);
    // The gateway acts for every user, so it may ask anything but to take or complete a job.
    return service === 'gateway' ? subject.replace(/[^.]+$/, '*') : subject;
  });
}

/** Whoever first needs a queue makes it. Nobody may change, purge or delete one. */
function toUseQueues({ queues, dispatches }: Wiring): string[] {
  const made = dispatches ? ['*'] : queues;
  if (made.length === 0) return [];
  return [
    `$JS.API.STREAM.INFO.${STREAM}`,
    `$JS.API.STREAM.CREATE.${STREAM}`,
    ...(dispatches ? ['proofloop.work.*'] : []),
    ...made.flatMap((queue) => [
      `$JS.API.CONSUMER.INFO.${STREAM}.${queue}`,
      `$JS.API.CONSUMER.CREATE.${STREAM}.${queue}.proofloop.work.${queue}`,
    ]),
    ...queues.flatMap((queue) => [
      `$JS.API.CONSUMER.MSG.NEXT.${STREAM}.${queue}`,
      `$JS.ACK.${STREAM}.${queue}.>`,
    ]),
  ];
}

function allowed(subjects: string[]): string {
  const lines = unique(subjects)
    .sort()
    .map((subject) => `          "${subject}"\n`);
  return `{ allow: [\n${lines.join('')}        ] }`;
}

function userOf(service: string): string {
  const wiring = wiringOf(service);
  // With `allow_responses`, an empty list allows replies and nothing else.
  const publish = [...toAsk(service, wiring), ...toUseQueues(wiring), ...wiring.notifies];
  const subscribe = [`_INBOX.${service}.>`, `proofloop.ask.${service}.>`, ...wiring.listens];
  return `    {
      user: "${service}"
      password: $${service.toUpperCase().replaceAll('-', '_')}_NATS_PASSWORD
      permissions: {
        publish: ${allowed(publish)}
        subscribe: ${allowed(subscribe)}
        allow_responses: { max: 2, expires: "1m" }
      }
    }
`;
}

/** A login for each service, allowed what its code is seen to use. */
export function natsUsers(): string {
  return `authorization {\n  users: [\n${SERVICE_NAMES.map(userOf).join('')}  ]\n}\n`;
}
