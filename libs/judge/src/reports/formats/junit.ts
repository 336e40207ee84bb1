import { withoutFileResults } from '../node-results';
import type { ReportFormat, TestResult } from '../report';

const TAG = /<(\/?)(testsuites?|testcase|failure|error|skipped)\b((?:"[^"<]*"|[^<>"])*)>/g;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', apos: "'", amp: '&' };

/** JUnit XML that a check prints. It takes the whole text, as one line may hold the document. */
export function junit(output: string): ReturnType<ReportFormat> {
  if (!/(?:^|\?>)<testsuites?[\s>]/m.test(output)) return undefined;
  const results: TestResult[] = [];
  const loadFailures: string[] = [];
  let current: TestResult | undefined;
  let depth = 0;
  for (const [, closing, tag = '', attributes = ''] of withoutCdata(output).matchAll(TAG)) {
    const empty = attributes.endsWith('/');
    if (tag.startsWith('testsuite')) {
      if (!empty) depth += closing ? -1 : 1;
    } else if (tag === 'testcase') {
      current = closing ? undefined : { name: nameOf(attributes), status: 'passed' };
      if (current) results.push(current);
      if (empty) current = undefined;
    } else if (current && attribute(attributes, 'message') === 'collection failure') {
      loadFailures.push(current.name);
      results.pop();
      current = undefined;
    } else if (current && !closing && current.status !== 'skipped') {
      current.status = tag === 'skipped' ? 'skipped' : 'failed';
    }
  }
  const found = withoutFileResults(results, depth === 0);
  return { ...found, loadFailures: [...found.loadFailures, ...loadFailures] };
}

function withoutCdata(xml: string): string {
  return xml.replace(/<!\[CDATA\[[^]*?(?:\]\]>|$)/g, '');
}

function nameOf(attributes: string): string {
  const owner = attribute(attributes, 'classname');
  // node:test gives every case the class "test".
  return [owner === 'test' ? '' : owner, attribute(attributes, 'name')].filter(Boolean).join(' > ');
}

function attribute(attributes: string, name: string): string {
  const value = new RegExp(`\\s${name}="([^"]{0,600})`).exec(attributes)?.[1] ?? '';
  return value.replace(/&(\w+);/g, (entity, key: string) =>
    Object.hasOwn(ENTITIES, key) ? (ENTITIES[key] ?? entity) : entity,
  );
}
