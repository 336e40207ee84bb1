import type { ModelProtocol } from '#contracts';
import { modelSettingsSchema } from '#settings';
import { loadCatalog } from './catalog';
import { chooseModel } from './choose';
import { tiersOf } from './tiers';

const KEYS = { ANTHROPIC_API_KEY: 'a', GEMINI_API_KEY: 'g' };
const tiers = { frugal: 'gemini-flash', standard: 'claude-sonnet', frontier: 'claude-opus' };
const upstreams = {
  gateway: {
    ...{ protocol: 'openai-compatible', url: 'https://llm.example.invalid', model: 'm' },
    aliases: { frugal: 's', frontier: 'l' },
  },
};

const catalogOf = (models: object) => loadCatalog(modelSettingsSchema.parse(models), KEYS);

it.each<[string, object, string[], ModelProtocol[]?]>([
  ['none that nobody named', {}, []],
  ['those that are named', { tiers }, Object.values(tiers)],
  ['those that the agent speaks to', { tiers }, ['claude-sonnet', 'claude-opus'], ['anthropic']],
  ['none when all are one model', { tiers: { frugal: 'claude-a', frontier: 'claude-a' } }, []],
  ['aliases by their names', { upstreams }, ['s', 'l']],
  ["no aliases against the workers' own model", { upstreams, roles: { worker: 'm' } }, []],
])('routes among %s', (_, models, expected, ...[protocols]) => {
  const offered = tiersOf(catalogOf(models), { tenant: 'acme', protocols });
  expect(offered.map(({ model }) => model)).toEqual(expected);
});

it("takes a tier's name for its model, or else for the workers' own", () => {
  const wish = { tenant: 'acme', role: 'worker' } as const;
  expect(chooseModel(catalogOf({ tiers }), { ...wish, model: 'frugal' }).model).toBe(
    'gemini-flash',
  );
  const plain = catalogOf({});
  expect(chooseModel(plain, { ...wish, model: 'frugal' })).toEqual(chooseModel(plain, wish));
});

it('refuses a tier that no upstream has', () => {
  expect(() => catalogOf({ tiers: { frontier: 'gpt-5.5' } })).toThrow('models.tiers.frontier');
});
