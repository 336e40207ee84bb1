// Local servers take placeholder keys, such as `ollama`, that are also ordinary words in an answer.
const SHORTEST_IN_ERRORS = 4;
const SHORTEST_IN_ANSWERS = 20;

/** Providers and gateways quote the key that they refused. */
export function withoutKey(text: string, key: string | undefined, isError: boolean): string {
  if (!key || key.length < (isError ? SHORTEST_IN_ERRORS : SHORTEST_IN_ANSWERS)) return text;
  const inJson = JSON.stringify(key).slice(1, -1);
  const forms = [inJson.replaceAll('/', '\\/'), inJson, encodeURIComponent(key), key];
  return forms.reduce((clean, form) => clean.replaceAll(form, '[key]'), text);
}
