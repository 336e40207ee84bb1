/** The key under which the server knows a checkout. */
export async function repositoryKeyOf(folder: string | undefined): Promise<string | undefined> {
  if (folder === undefined) return undefined;
  const { Checkout } = await import('#git');
  return (await Checkout.open(folder)).key();
}
