import type { Spend } from '#contracts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const significant = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function count(value: number): string {
  return compact.format(value);
}

export function figure(value: number): string {
  return Math.abs(value) >= 1000
    ? Math.round(value).toLocaleString('en')
    : significant.format(value);
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

/** Calls that have no price are never shown as free. */
export function costOf({ calls, unpriced_calls, cost_usd }: Spend): string {
  if (unpriced_calls === 0) return dollars(cost_usd);
  return unpriced_calls === calls ? 'No price' : `≥ ${dollars(cost_usd)}`;
}

function both(larger: string, rest: number, unit: string): string {
  return rest === 0 ? larger : `${larger} ${rest}${unit}`;
}

export function duration(ms: number): string {
  const tenths = Math.max(0, Math.round(ms / 100));
  if (tenths < 100) return `${tenths / 10}s`;
  const seconds = Math.round(tenths / 10);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return both(`${minutes}m`, seconds % 60, 's');
  return hours < 48
    ? both(`${hours}h`, minutes % 60, 'm')
    : both(`${Math.floor(hours / 24)}d`, hours % 24, 'h');
}

export function ago(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${Math.floor(minutes / 1440)} days ago`;
}

/** An identifier such as `devils-advocate` or `wall_seconds`, as a label. */
export function words(name: string): string {
  const text = name.replace(/[-_]/g, ' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
