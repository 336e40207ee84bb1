import { unique } from '#common';
import type { ModelChoice } from '#contracts';
import type { Upstream } from './upstream';
import { vendorOfModel, VENDORS } from './vendors';

export function choiceOn(upstream: Upstream, name: string): ModelChoice {
  const model = upstream.aliases.get(name) ?? name;
  const vendor = upstream.vendor ?? vendorOfModel(model) ?? upstream.name;
  return { upstream: upstream.name, protocol: upstream.protocol, model, vendor };
}

/** Where a model, an alias or `upstream/model` may be found, the likeliest place first. */
export function placesAmong(all: Upstream[], name: string, usable = all): ModelChoice[] {
  const named = all.find((upstream) => name.startsWith(`${upstream.name}/`));
  if (named) {
    const model = name.slice(named.name.length + 1);
    return model && usable.includes(named) ? [choiceOn(named, model)] : [];
  }
  const knowing = usable.filter(({ aliases, model }) => aliases.has(name) || model === name);
  const vendor = vendorOfModel(name);
  // A vendor's own API has only that vendor's models. Any other upstream may have any.
  const possible = usable.filter(
    ({ protocol, root }) =>
      !vendor || vendor === protocol || root.origin !== VENDORS.get(protocol)?.url,
  );
  const likely = possible.filter(({ protocol }) => protocol === (vendor ?? 'openai-compatible'));
  const places = knowing.length > 0 ? knowing : unique([...likely, ...possible]);
  return places.map((upstream) => choiceOn(upstream, name));
}
