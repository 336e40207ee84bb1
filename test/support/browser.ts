import { type Browser, type BrowserContext, chromium, type Page } from 'playwright-core';
import { ensureProgram } from '#stack';
import { cleanEnv } from './cli';
import { tempDir } from './temp';

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The machine's Chromium, or else Debian's, unpacked into the cache. */
export async function launchBrowser() {
  const executablePath = await ensureProgram(
    {
      name: 'chromium',
      key: 'chromium',
      companions: [],
      atLeast: '123',
      sources: [{ manager: 'apt', package: 'chromium' }],
    },
    { env: process.env },
  );
  return chromium.launch({ executablePath, args: OFFLINE, env: cleanEnv({ HOME: tempDir() }) });
}

/** One Chromium for a test file. A test fails if a page throws, breaks its policy or opens an alert. */
export function useBrowser() {
  let browser: Browser;
  const contexts: BrowserContext[] = [];
  const problems: string[] = [];
  beforeAll(async () => {
    browser = await launchBrowser();
  }, 600_000);
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** A page with storage of its own. */
  return async function newPage(): Promise<Page> {
    const context = await browser.newContext({ reducedMotion: 'reduce' });
    contexts.push(context);
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    page.on('pageerror', ({ message }) => problems.push(message));
    page.on(
      'dialog',
      (dialog) => problems.push(`A dialog said ${dialog.message()}`) && dialog.dismiss(),
    );
    page.on('console', (message) => {
      // The browser logs every refusal of the API too, and tests ask for some.
      const isRefusal =
        message.text().startsWith('Failed to load resource') &&
        message.location().url.includes('/v1/');
      if (message.type() === 'error' && !isRefusal) problems.push(message.text());
    });
    return page;
  };
}
