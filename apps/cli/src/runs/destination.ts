import { Checkout } from '#git';

/** Opened before any stack starts, so that a wrong `--repo` is refused at once. */
export async function destinationFor(
  repo: string | undefined,
): Promise<(repository: string) => Checkout | undefined> {
  if (repo !== undefined) {
    const named = await Checkout.open(repo);
    return () => named;
  }
  // Unless it is told where, a branch goes only to the repository that the run began in.
  const here = await Checkout.open('.').catch(() => undefined);
  const key = await here?.key();
  return (repository) => (repository === key ? here : undefined);
}
