import { Refusal } from '#common';
import type { ModelProtocol } from '#contracts';
import type { Agent, AgentChoice, AgentOptions } from './agent';
import { commandAgent } from './command-agent';

export function resolveAgent(choice: AgentChoice, _options: AgentOptions): Agent {
  if ('command' in choice) return commandAgent(choice.command, choice.mounts);
  throw new Refusal('invalid', `There is no agent named "${choice.name}". Use --agent-command.`);
}

export function defaultAgentName(
  _protocols: ModelProtocol[],
  _options: AgentOptions,
): string | undefined {
  return undefined;
}
