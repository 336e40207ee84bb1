import { createParser } from 'eventsource-parser';
import { clip, oneLine } from '#common';
import type { RecordedEvent } from '#contracts';
import { runPath, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';

function row({ version, at, type, data }: RecordedEvent): string {
  return `${String(version).padStart(4)}  ${at}  ${type.padEnd(19)}  ${clip(oneLine(JSON.stringify(data)), 100)}`;
}

export function events(
  run: string,
  { json, follow = false }: JsonOption & { follow?: boolean },
): Promise<number> {
  return withApi(async ({ http }) => {
    const parser = createParser({
      onEvent: ({ data }) => {
        const event = JSON.parse(data) as RecordedEvent;
        if (json) printJson(event, 0);
        else print(row(event));
      },
    });
    const feed = await http.stream(`${runPath(run)}/events?follow=${String(follow)}`);
    for await (const text of feed.setEncoding('utf8') as AsyncIterable<string>) parser.feed(text);
    return 0;
  });
}
