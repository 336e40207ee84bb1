import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import type { Asking, InterviewRequest, InterviewSummary, InterviewView } from '#contracts';
import type { Checkout } from '#git';
import type { HttpClient } from '#http';
import { upload } from '../runs/submit';

export interface AskingFlags {
  agent?: string;
  agentAuth?: 'proxy' | 'own';
  sandbox: boolean;
}

export function askingOf({ agent, agentAuth = 'proxy', sandbox }: AskingFlags): Asking {
  return {
    agent: agent === undefined ? undefined : { name: agent },
    options: { agent_auth: agentAuth, sandbox },
  };
}

function pathOf(id: string): string {
  return `/interviews/${encodeURIComponent(id)}`;
}

/** Replies are only stored here, so that the command knows them to be safe before a model is asked. */
export class InterviewClient {
  constructor(
    private readonly http: HttpClient,
    private readonly signal?: AbortSignal,
  ) {}

  async upload(checkout: Checkout): Promise<InterviewRequest['code']> {
    const [repository, { commit, tree }] = await Promise.all([
      checkout.key(),
      checkout.resolve('HEAD'),
    ]);
    if (commit === null) return undefined;
    await upload({ http: this.http }, checkout, repository, [tree]);
    return { repository, tree };
  }

  open(body: InterviewRequest): Promise<InterviewView> {
    const headers = { 'idempotency-key': randomUUID() };
    return this.http.json('/interviews?wait=false', { body, headers, signal: this.signal });
  }

  list(): Promise<{ interviews: InterviewSummary[] }> {
    return this.http.json('/interviews');
  }

  get(id: string): Promise<InterviewView> {
    return this.http.json(pathOf(id));
  }

  /** Ctrl-C does not cut this short: what was typed is worth the moment that it takes. */
  reply(id: string, round: number, answer: string | undefined): Promise<InterviewView> {
    const action = answer === undefined ? 'defer' : 'answer';
    return this.http.json(`${pathOf(id)}/${action}?wait=false`, { body: { round, text: answer } });
  }

  continue(id: string): Promise<InterviewView> {
    return this.http.json(`${pathOf(id)}/continue`, { body: {}, signal: this.signal });
  }

  seed(id: string, force: boolean): Promise<InterviewView> {
    return this.http.json(`${pathOf(id)}/seed`, { body: { force }, signal: this.signal });
  }

  async requirements(id: string): Promise<string> {
    return text(await this.http.stream(`${pathOf(id)}/requirements`));
  }
}
