import { type ReactNode, useState } from 'react';
import type { RunEvent } from '#run';
import { Button } from '../ui/controls';
import { words } from '../ui/format';
import { Card, Table } from '../ui/layout';

const AT_ONCE = 200;

function detailOf({ data }: RunEvent): string {
  const fields = data as Record<string, unknown>;
  return ['task', 'outcome', 'reason', 'message', 'text', 'branch']
    .map((name) => fields[name])
    .filter((value) => typeof value === 'string')
    .join(' · ');
}

export function EventLog({ events }: { events: RunEvent[] }): ReactNode {
  const [shown, setShown] = useState(AT_ONCE);
  return (
    <>
      <Card flush>
        <Table columns={['#No.', 'Time', 'Event', 'About']}>
          {events
            .slice(-shown)
            .reverse()
            .map((event, i) => (
              <tr key={events.length - i}>
                <td className="figure muted">{events.length - i}</td>
                <td className="muted">
                  <time className="mono" dateTime={event.at}>
                    {new Date(event.at).toLocaleTimeString()}
                  </time>
                </td>
                <td>{words(event.type)}</td>
                <td className="wide muted">{detailOf(event)}</td>
              </tr>
            ))}
        </Table>
      </Card>
      {events.length > shown && (
        <div>
          <Button onClick={() => setShown(shown + AT_ONCE)}>Show older</Button>
        </div>
      )}
    </>
  );
}
