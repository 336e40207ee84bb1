import { pinnedAgentsEnv } from '#test/agent-programs';
import { useScriptedStack } from '#test/scripted-roles';
import { startVendor } from '#test/scripted-vendor';
import { tempDir, writeFiles } from '#test/temp';

const accessToken = 'made-up-access-token';
const login = { claudeAiOauth: { accessToken, expiresAt: 2 ** 42, scopes: ['user:inference'] } };
const home = writeFiles(tempDir(), { '.claude/.credentials.json': JSON.stringify(login) });

let vendor;
beforeAll(async () => (vendor = await startVendor(['api.anthropic.com'], {})));
const { stack, cast } = useScriptedStack((url) => ({
  env: { ...pinnedAgentsEnv(home), ...vendor.env, ANTHROPIC_BASE_URL: url },
}));
afterAll(() => vendor.stop());

it("needs a model, and can ask by way of an agent's own login", async () => {
  const { mark, asked } = cast({});
  const refused = await stack.cli('interview', `Jars ${mark}`);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--agent-auth own') });

  const own = ['--agent-auth', 'own', '--agent', 'claude'];
  const { json } = await stack.cli('interview', `Jars ${mark}`, ...own, '--json');
  expect(json.question.text).toBe('Is point 1 needed?');
  expect(asked('question')[0].key).toBe(accessToken);
});
